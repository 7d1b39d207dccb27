package io.filebus.web.designer;

import java.util.List;
import java.util.Locale;
import org.apache.commons.lang3.StringUtils;

/** The tabs of the designer. */
public enum Part {
    OPERATORS,
    TRIGGERS,
    PARAMETERS,
    SETTINGS,
    DRY_RUN;

    private static final List<Part> LISTS = List.of(OPERATORS, TRIGGERS, PARAMETERS);

    public String label() {
        return StringUtils.capitalize(key().replace('_', ' '));
    }

    /** The tab that shows a field of the project. */
    static Part of(String field) {
        return LISTS.stream()
                .filter(part -> field.startsWith(part.key()))
                .findFirst()
                .orElse(SETTINGS);
    }

    /** Operators and dry runs have panels of their own instead. */
    Form form(Editor editor, Node project) {
        return this == TRIGGERS || this == PARAMETERS
                ? new Form(editor).only("", project, key())
                : new Form(editor)
                        .except("", project, LISTS.stream().map(Part::key).toList());
    }

    private String key() {
        return name().toLowerCase(Locale.ROOT);
    }
}
