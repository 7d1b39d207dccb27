package io.filebus.runtime;

import jakarta.ejb.ActivationConfigProperty;
import jakarta.ejb.MessageDriven;
import jakarta.ejb.TransactionAttribute;
import jakarta.ejb.TransactionAttributeType;
import jakarta.inject.Inject;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageListener;
import java.util.logging.Level;
import java.util.logging.Logger;

/** Wakes a worker for each run that is announced. It takes no part in XA, which does not recover after a kill. */
@MessageDriven(
        activationConfig = {
            @ActivationConfigProperty(propertyName = "resourceAdapter", propertyValue = "broker"),
            @ActivationConfigProperty(propertyName = "destination", propertyValue = ServerHost.QUEUE),
            @ActivationConfigProperty(propertyName = "destinationType", propertyValue = "jakarta.jms.Queue"),
            @ActivationConfigProperty(propertyName = "useJNDI", propertyValue = "false"),
            @ActivationConfigProperty(propertyName = "useLocalTx", propertyValue = "true"),
            @ActivationConfigProperty(propertyName = "maxSession", propertyValue = "1"),
            // A node without room must not hold messages that a free one could take.
            @ActivationConfigProperty(propertyName = "consumerWindowSize", propertyValue = "0")
        })
@TransactionAttribute(TransactionAttributeType.NOT_SUPPORTED)
public class RunListener implements MessageListener {
    private static final Logger LOG = Logger.getLogger(RunListener.class.getName());

    @Inject
    private Workers workers;

    @Override
    public void onMessage(Message message) {
        try {
            String[] runAndProject = message.getBody(String.class).split(" ", 2);
            workers.take(runAndProject[1], Long.parseLong(runAndProject[0]));
        } catch (JMSException | RuntimeException e) {
            LOG.log(Level.WARNING, "A run could not be started now. It is announced again if it is still open.", e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
