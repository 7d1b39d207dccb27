package io.filebus.run.load;

import io.filebus.bus.Block;
import io.filebus.connection.Broker;
import io.filebus.connection.Site;
import io.filebus.database.LoadId;
import io.filebus.operator.QueueOutput;
import io.filebus.project.Connection;
import io.filebus.project.OutputQueue;
import io.filebus.project.Parameters;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSProducer;
import jakarta.jms.JMSRuntimeException;
import java.nio.ByteBuffer;
import org.apache.activemq.artemis.api.core.ActiveMQDuplicateIdException;
import org.apache.commons.lang3.exception.ExceptionUtils;

/** Sends a load's messages in one transaction, so that consumers see all or none. */
@ApplicationScoped
public class QueueSender {
    private static final String DUPLICATE_ID = "_AMQ_DUPL_ID";

    @Inject
    private Broker broker;

    @Inject
    private Site site;

    void send(OutputQueue output, Iterable<Block> blocks, LoadId load, Parameters parameters) {
        Connection.Queue target = output.connection() == null
                ? broker.own()
                : site.connection(parameters.fill(output.connection()), Connection.Queue.class);
        try (JMSContext context = broker.open(target)) {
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
