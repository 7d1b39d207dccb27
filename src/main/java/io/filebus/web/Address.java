package io.filebus.web;

import io.filebus.bus.Word;
import io.filebus.ledger.NotFoundException;
import io.filebus.project.InvalidException;
import jakarta.annotation.PostConstruct;
import jakarta.enterprise.context.Dependent;
import jakarta.faces.context.ExternalContext;
import jakarta.faces.context.FacesContext;
import java.io.Serializable;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.math.NumberUtils;
import org.jspecify.annotations.Nullable;

/** The path and query that a page was opened with. A view-scoped bean keeps its own through later requests. */
@Dependent
public class Address implements Serializable {
    private static final long serialVersionUID = 1;

    private String path = "";
    private Map<String, String> query = Map.of();

    @PostConstruct
    void capture() {
        ExternalContext http = FacesContext.getCurrentInstance().getExternalContext();
        path = http.getRequestServletPath();
        query = new TreeMap<>(http.getRequestParameterMap());
    }

    /** Null if it is missing or blank. */
    public @Nullable String text(String name) {
        return StringUtils.stripToNull(query.get(name));
    }

    /** What the page is about. Without it there is no page. */
    String name(String name) {
        return Optional.ofNullable(text(name))
                .orElseThrow(() -> new InvalidException("", "This address needs ?" + name + "=."));
    }

    long id(String kind) {
        long id = number("id", -1);
        if (id < 0) {
            throw new NotFoundException(kind, name("id"));
        }
        return id;
    }

    long number(String name, long otherwise) {
        return NumberUtils.toLong(text(name), otherwise);
    }

    <T extends Word> @Nullable T word(String name, T[] choices) {
        return Stream.of(choices)
                .filter(each -> each.word().equals(text(name)))
                .findFirst()
                .orElse(null);
    }

    /** This address with one value changed, at the first page of its list. */
    public String with(String name, Object value) {
        Map<String, String> changed = new TreeMap<>(query);
        changed.remove(Pager.FROM);
        changed.put(name, value.toString());
        return Links.to(path, changed);
    }
}
