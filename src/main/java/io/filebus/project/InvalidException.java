package io.filebus.project;

import java.util.List;
import java.util.stream.Collectors;

/** A document or a request that cannot be accepted, with each field at fault. */
public final class InvalidException extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final transient List<Problem> problems;

    public InvalidException(List<Problem> problems) {
        super(problems.stream().map(Problem::toString).collect(Collectors.joining("; ")));
        this.problems = List.copyOf(problems);
    }

    public InvalidException(String field, String message) {
        this(List.of(new Problem(field, message)));
    }

    public static void throwIfAny(List<Problem> problems) {
        if (!problems.isEmpty()) {
            throw new InvalidException(problems);
        }
    }

    public List<Problem> problems() {
        return problems;
    }
}
