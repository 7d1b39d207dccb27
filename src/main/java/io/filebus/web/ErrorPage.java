package io.filebus.web;

import jakarta.enterprise.context.RequestScoped;
import jakarta.inject.Inject;
import jakarta.inject.Named;
import jakarta.servlet.RequestDispatcher;
import jakarta.servlet.http.HttpServletRequest;

/** The words of the error page. */
@Named
@RequestScoped
public class ErrorPage {
    /** The request attribute that says what is wrong. The container's own message is not meant for users. */
    static final String MESSAGE = ErrorPage.class.getName();

    @Inject
    private HttpServletRequest request;

    public String getTitle() {
        return switch (status()) {
            case 403 -> "Not allowed";
            case 404 -> "Not found";
            case 400, 405, 409 -> "That cannot be done";
            default -> "Something went wrong";
        };
    }

    public String getMessage() {
        if (request.getAttribute(MESSAGE) instanceof String message) {
            return message;
        }
        return status() < 500 ? "There is no such page." : Fault.UNEXPECTED;
    }

    private int status() {
        return request.getAttribute(RequestDispatcher.ERROR_STATUS_CODE) instanceof Integer status ? status : 500;
    }
}
