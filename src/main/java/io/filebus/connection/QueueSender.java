package io.filebus.connection;

import io.filebus.bus.Block;
import io.filebus.database.LoadId;
import io.filebus.operator.QueueOutput;
import io.filebus.project.OutputQueue;
import io.filebus.project.Parameters;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSProducer;
import jakarta.jms.JMSRuntimeException;
import java.nio.ByteBuffer;
import org.apache.activemq.artemis.api.core.ActiveMQDuplicateIdException;
import org.apache.commons.lang3.exception.ExceptionUtils;

/** Sends a load's messages in one transaction, so that consumers see all or none. */
final class QueueSender {
    private static final String DUPLICATE_ID = "_AMQ_DUPL_ID";

    private QueueSender() {}

    /** Closes the context. */
    static void send(
            JMSContext context, OutputQueue output, Iterable<Block> blocks, LoadId load, Parameters parameters) {
        try (context) {
            var queue = context.createQueue(parameters.fill(output.queue()));
            long sent = 0;
            for (Block block : blocks) {
                for (QueueOutput.Message message : QueueOutput.messages(output, block, load, sent + 1)) {
                    JMSProducer producer = context.createProducer().setProperty(DUPLICATE_ID, message.id());
                    message.properties().forEach(producer::setProperty);
                    switch (message.body()) {
                        case QueueOutput.Bytes body -> producer.send(queue, bytes(body.bytes()));
                        case QueueOutput.Text body -> producer.send(queue, body.text());
                    }
                }
                sent += block.size();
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

    private static byte[] bytes(ByteBuffer buffer) {
        byte[] bytes = new byte[buffer.remaining()];
        buffer.duplicate().get(bytes);
        return bytes;
    }
}
