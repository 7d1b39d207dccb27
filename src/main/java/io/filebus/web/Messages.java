package io.filebus.web;

import io.filebus.project.Problem;
import jakarta.faces.application.FacesMessage;
import jakarta.faces.component.UIComponent;
import jakarta.faces.component.UIInput;
import jakarta.faces.component.visit.VisitContext;
import jakarta.faces.component.visit.VisitHint;
import jakarta.faces.component.visit.VisitResult;
import jakarta.faces.context.FacesContext;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import org.apache.commons.lang3.StringUtils;

/** What a page says after an action. */
public final class Messages {
    private Messages() {}

    /** Says briefly that something was done. */
    public static void done(String text) {
        FacesContext.getCurrentInstance().addMessage(null, new FacesMessage(FacesMessage.SEVERITY_INFO, text, ""));
    }

    /** The same, on the page that {@code link} opens. */
    public static void done(String text, String link) {
        done(text);
        FacesContext.getCurrentInstance().getExternalContext().getFlash().setKeepMessages(true);
        Links.open(link);
    }

    /**
     * Shows each problem beside the input whose {@code field} attribute, or else whose id, is its field, and the others
     * in the corner. The request then counts as one whose validation failed.
     */
    public static void problems(List<Problem> problems) {
        FacesContext context = FacesContext.getCurrentInstance();
        List<Problem> unplaced = new ArrayList<>(problems);
        var rendered = VisitContext.createVisitContext(context, null, EnumSet.of(VisitHint.SKIP_UNRENDERED));
        if (problems.stream().anyMatch(problem -> !problem.field().isEmpty())) {
            context.getViewRoot().visitTree(rendered, (visit, component) -> {
                place(context, component, unplaced);
                return VisitResult.ACCEPT;
            });
        }
        unplaced.forEach(problem -> context.addMessage(null, error(problem.toString(), "")));
        context.validationFailed();
    }

    private static void place(FacesContext context, UIComponent component, List<Problem> unplaced) {
        if (component instanceof UIInput input) {
            String field = Objects.toString(input.getAttributes().get("field"), input.getId());
            for (Problem problem : List.copyOf(unplaced)) {
                if (problem.field().equals(field)) {
                    String text = StringUtils.capitalize(problem.message());
                    context.addMessage(input.getClientId(context), error(text, text));
                    input.setValid(false);
                    unplaced.remove(problem);
                }
            }
        }
    }

    private static FacesMessage error(String summary, String detail) {
        return new FacesMessage(FacesMessage.SEVERITY_ERROR, summary, detail);
    }
}
