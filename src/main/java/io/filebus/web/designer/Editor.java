package io.filebus.web.designer;

import io.filebus.project.Problem;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.apache.commons.lang3.StringUtils;

/** What forms need from whatever owns their nodes. */
public interface Editor {
    /** Called after each edit, with the key's text from before it. A list's key stands for any change to the list. */
    void edited(Node node, Key key, String before);

    /** What is wrong now, by paths from the top node. */
    List<Problem> problems();

    /** The first problem of any of these fields, as a sentence; else empty. */
    default String firstProblem(Predicate<String> fields) {
        return problems().stream()
                .filter(problem -> fields.test(problem.field()))
                .map(problem -> StringUtils.capitalize(problem.message()))
                .findFirst()
                .orElse("");
    }

    /** The only values that make sense for a key; none if it is free. */
    List<String> choices(Node node, Key key);

    /** Tells the page that forms are to be built anew. It must then render them all. */
    void reshape();

    /** What holds if a key is left out, where that is not always the same. */
    default Optional<String> usual(Node node, Key key) {
        return Optional.empty();
    }
}
