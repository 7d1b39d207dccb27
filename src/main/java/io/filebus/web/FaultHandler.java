package io.filebus.web;

import jakarta.faces.FacesException;
import jakarta.faces.application.ViewExpiredException;
import jakarta.faces.context.ExceptionHandler;
import jakarta.faces.context.ExceptionHandlerFactory;
import jakarta.faces.context.ExceptionHandlerWrapper;
import jakarta.faces.context.ExternalContext;
import jakarta.faces.context.FacesContext;
import jakarta.faces.event.ExceptionQueuedEvent;
import jakarta.faces.event.PhaseId;
import java.io.IOException;
import java.util.Iterator;
import org.apache.commons.lang3.exception.ExceptionUtils;

/**
 * Pages let the services' exceptions fly. One that stops an action becomes messages on the page, and one that stops a
 * page from opening becomes the error page.
 */
public final class FaultHandler extends ExceptionHandlerWrapper {
    static final String RELOAD =
            "<partial-response><changes><eval>location.reload()</eval></changes></partial-response>";

    private FaultHandler(ExceptionHandler wrapped) {
        super(wrapped);
    }

    @Override
    public void handle() {
        FacesContext context = FacesContext.getCurrentInstance();
        for (Iterator<ExceptionQueuedEvent> events =
                        getUnhandledExceptionQueuedEvents().iterator();
                events.hasNext(); ) {
            Throwable thrown = events.next().getContext().getException();
            events.remove();
            try {
                if (!context.getResponseComplete()) {
                    answer(context, thrown);
                }
            } catch (IOException e) {
                throw new FacesException(e);
            }
        }
    }

    private static void answer(FacesContext context, Throwable thrown) throws IOException {
        ExternalContext http = context.getExternalContext();
        if (ExceptionUtils.indexOfType(thrown, ViewExpiredException.class) >= 0) {
            reopen(context);
            return;
        }
        Fault fault = Fault.of(thrown);
        if (context.isPostback()
                && context.getViewRoot() != null
                && !PhaseId.RESTORE_VIEW.equals(context.getCurrentPhaseId())
                && !PhaseId.RENDER_RESPONSE.equals(context.getCurrentPhaseId())) {
            Messages.problems(fault.problems());
            context.renderResponse();
            return;
        }
        if (!http.isResponseCommitted()) {
            http.responseReset();
            http.getRequestMap().put(ErrorPage.MESSAGE, fault.message());
            http.responseSendError(fault.status(), "");
        }
        context.responseComplete();
    }

    /** A form from a view that the session does not have does nothing, and its page opens afresh. */
    private static void reopen(FacesContext context) throws IOException {
        ExternalContext http = context.getExternalContext();
        if (context.getPartialViewContext().isAjaxRequest()) {
            http.setResponseContentType("text/xml");
            http.getResponseOutputWriter().write(RELOAD);
        } else {
            http.redirect(http.getRequestServletPath());
        }
        context.responseComplete();
    }

    /** Named in {@code faces-config.xml}. */
    public static final class Factory extends ExceptionHandlerFactory {
        public Factory(ExceptionHandlerFactory wrapped) {
            super(wrapped);
        }

        @Override
        public ExceptionHandler getExceptionHandler() {
            return new FaultHandler(getWrapped().getExceptionHandler());
        }
    }
}
