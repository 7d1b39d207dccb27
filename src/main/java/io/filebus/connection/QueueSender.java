package io.filebus.connection;

import io.filebus.bus.Block;
import io.filebus.database.LoadId;
import io.filebus.operator.QueueOutput;
import io.filebus.project.OutputQueue;
import io.filebus.project.Parameters;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSProducer;
import jakarta.jms.JMSRuntimeException;
import jakarta.jms.Message;
import jakarta.jms.Queue;
import java.io.BufferedWriter;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStreamWriter;
import java.io.SequenceInputStream;
import java.io.Writer;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.activemq.artemis.api.core.ActiveMQDuplicateIdException;
import org.apache.activemq.artemis.jms.client.ActiveMQMessage;
import org.apache.activemq.artemis.utils.DataConstants;
import org.apache.commons.io.file.PathUtils;
import org.apache.commons.lang3.exception.ExceptionUtils;

/** Sends a block's messages in one transaction. */
final class QueueSender {
    private static final String DUPLICATE_ID = "_AMQ_DUPL_ID";

    private static final int LONG_BODY = 1 << 20;

    private QueueSender() {}

    /** Closes the context. */
    static void send(
            JMSContext context, OutputQueue output, Block block, LoadId load, long firstRow, Parameters parameters)
            throws IOException {
        try (context) {
            var queue = context.createQueue(parameters.fill(output.queue()));
            for (QueueOutput.Message message : QueueOutput.messages(output, block, load, firstRow)) {
                JMSProducer producer = context.createProducer().setProperty(DUPLICATE_ID, message.id());
                message.properties().forEach(producer::setProperty);
                switch (message.body()) {
                    case QueueOutput.Bytes body
                    when body.bytes().length > LONG_BODY ->
                        producer.send(
                                queue, streamed(context.createBytesMessage(), new ByteArrayInputStream(body.bytes())));
                    case QueueOutput.Bytes body -> producer.send(queue, body.bytes());
                    case QueueOutput.Text body -> producer.send(queue, body.text());
                    case QueueOutput.Written body -> sendLong(producer, queue, context.createTextMessage(), body);
                }
            }
            context.commit();
        } catch (JMSRuntimeException e) {
            // The broker refuses a whole transaction for one id that it knows, which means that an earlier try
            // committed.
            if (ExceptionUtils.indexOfType(e, ActiveMQDuplicateIdException.class) < 0) {
                throw e;
            }
        }
    }

    /** Artemis would hold a text twice more, with two bytes a character. So it gets its own form of it from a file. */
    private static void sendLong(JMSProducer producer, Queue queue, Message message, QueueOutput.Written body)
            throws IOException {
        Path file = Files.createTempFile(PathUtils.getTempDirectory(), "filebus", ".message");
        try {
            try (Writer out = new BufferedWriter(
                    new OutputStreamWriter(Files.newOutputStream(file), StandardCharsets.UTF_16LE))) {
                body.text().accept(out);
            }
            byte[] start = ByteBuffer.allocate(1 + Integer.BYTES)
                    .put(DataConstants.NOT_NULL)
                    .putInt(Math.toIntExact(Files.size(file)))
                    .array();
            try (var in = new SequenceInputStream(new ByteArrayInputStream(start), Files.newInputStream(file))) {
                producer.send(queue, streamed(message, in));
            }
        } finally {
            Files.delete(file);
        }
    }

    private static Message streamed(Message message, InputStream body) {
        ((ActiveMQMessage) message).getCoreMessage().setBodyInputStream(body);
        return message;
    }
}
