package io.filebus.web;

import io.filebus.ledger.NotFoundException;
import jakarta.faces.component.UIComponent;
import jakarta.faces.context.FacesContext;
import jakarta.inject.Inject;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.primefaces.PrimeFaces;

/**
 * The view-scoped bean of a page that refreshes itself through {@code <fb:live>}. Components whose ids start with
 * {@code live} are drawn again, and only when the picture has changed, so that focus and scrolling stay otherwise.
 *
 * @param <T> all that the page shows, as a value with {@code equals}
 */
public abstract class LivePage<T> implements Serializable {
    private static final long serialVersionUID = 1;

    @Inject
    private Address address;

    private transient @Nullable T now;

    protected abstract T look();

    public Address getAddress() {
        return address;
    }

    public T getNow() {
        if (now == null) {
            now = look();
        }
        return now;
    }

    /** Looks again, after an action or when the page asks. */
    public void refresh() {
        try {
            T next = look();
            if (!next.equals(now)) {
                now = next;
                var context = FacesContext.getCurrentInstance();
                context.getPartialViewContext().getRenderIds().addAll(liveIds(context));
            }
        } catch (NotFoundException gone) {
            PrimeFaces.current().executeScript("location.reload()");
        }
    }

    private static List<String> liveIds(FacesContext context) {
        List<String> ids = new ArrayList<>();
        collect(context.getViewRoot(), ids);
        return ids;
    }

    private static void collect(UIComponent component, List<String> ids) {
        if (component.getId() != null && component.getId().startsWith("live")) {
            ids.add(component.getClientId());
        } else if (component.getChildCount() > 0) {
            component.getChildren().forEach(child -> collect(child, ids));
        }
    }
}
