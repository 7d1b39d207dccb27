package io.filebus.layout;

import io.filebus.layout.Layouts.Problem;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds the faulty paths of a layout for XML or JSON. */
final class PathCheck {
    private PathCheck() {}

    static List<Problem> problems(Layout layout) {
        Format format = Layouts.format(layout);
        List<Problem> problems = new ArrayList<>();
        check("format.rowPath", format.rowPath(), format, problems);
        List<Column> columns = Layouts.columns(layout);
        for (int at = 0; at < columns.size(); at++) {
            String source = columns.get(at).source();
            boolean mayBePath = format.type() == null
                    && (format.rowPath() != null
                            || (source != null && (source.startsWith("/") || source.contains("[@"))));
            if (format.has(Trait.NODES) || mayBePath) {
                check("columns[" + at + "].source", source, format, problems);
            }
        }
        return problems;
    }

    private static void check(String field, @Nullable String path, Format format, List<Problem> problems) {
        String fault = path == null ? null : new PathText(path, format.has(Trait.ELEMENTS)).fault();
        if (fault != null) {
            problems.add(new Problem(field, fault));
        }
    }
}
