package io.filebus.operator;

import io.filebus.bus.ColumnType;
import io.filebus.database.Dialect;
import io.filebus.database.EmbeddedH2;
import io.filebus.project.InvalidException;
import io.filebus.project.ParameterType;
import io.filebus.project.Parameters;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Types;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A user's SQL, in which each {@code :name} is bound. No value is ever pasted in. */
final class Query {
    /** What hides a colon comes first: text, quoted names, comments and casts. */
    private static final Pattern PART =
            Pattern.compile("""
            (?<![\\w$])[eE]'(?:[^'\\\\]++|\\\\.|'')*+' | '[^']*+' | "[^"]*+" | `[^`]*+`
            | (?<tag>\\$\\w*+\\$).*?\\k<tag> | --[^\\n]*+ | /\\*.*?\\*/ | ::++
            | (?<in>\\b(?<not>NOT\\s++)?IN\\s*+\\(\\s*+):(?<list>[\\p{L}_][\\p{L}\\p{N}_.]*+)\\s*+\\)
            | (?<![\\w\\]]):(?<name>[\\p{L}_][\\p{L}\\p{N}_]*+(?:\\.(?:path|files))?)""", Pattern.COMMENTS | Pattern.DOTALL | Pattern.CASE_INSENSITIVE);

    /** A mark in the statement. Its value is a list only if it is bound as an SQL array. */
    private record Mark(ColumnType type, @Nullable Object value) {}

    private final Dialect dialect;
    private final Parameters parameters;
    private final List<Mark> marks = new ArrayList<>();

    private Query(Dialect dialect, Parameters parameters) {
        this.dialect = dialect;
        this.parameters = parameters;
    }

    static List<String> parameters(String sql) {
        List<String> names = new ArrayList<>();
        for (Matcher part = PART.matcher(sql); part.find(); ) {
            Stream.of(part.group("list"), part.group("name"))
                    .filter(Objects::nonNull)
                    .forEach(names::add);
        }
        return names;
    }

    /** The caller closes the statement, or its connection. */
    static PreparedStatement prepare(Connection connection, String sql, Parameters parameters) throws SQLException {
        var query = new Query(Dialect.of(connection), parameters);
        var marked = new StringBuilder();
        Matcher part = PART.matcher(sql);
        while (part.find()) {
            part.appendReplacement(marked, Matcher.quoteReplacement(query.mark(part)));
        }
        String text = part.appendTail(marked).toString();
        if (query.dialect == Dialect.H2) {
            EmbeddedH2.requireOneStatement(connection, text);
        }
        PreparedStatement statement = connection.prepareStatement(text);
        for (int at = 0; at < query.marks.size(); at++) {
            query.bind(statement, at + 1, query.marks.get(at));
        }
        return statement;
    }

    private String mark(Matcher part) {
        String name = part.group("list") == null ? part.group("name") : part.group("list");
        if (name == null) {
            return part.group();
        }
        ParameterType type = parameters.type(name);
        if (type == null) {
            throw new InvalidException("parameters." + name, parameters.unknown(name));
        }
        Object value = parameters.value(name);
        List<?> members = value instanceof List<?> list ? list : List.of();
        String in = part.group("in");
        if (in == null || !type.array()) {
            marks.add(new Mark(type.element(), type.array() ? members : value));
            return in == null ? "?" : in + "?)";
        }
        if (dialect == Dialect.POSTGRESQL) {
            marks.add(new Mark(type.element(), members));
            return part.group("not") == null ? "= ANY(?)" : "<> ALL(?)";
        }
        members.forEach(member -> marks.add(new Mark(type.element(), member)));
        return in
                + (members.isEmpty()
                        ? "SELECT NULL FROM (SELECT 1 AS one) nothing WHERE 1 = 0"
                        : String.join(", ", Collections.nCopies(members.size(), "?")))
                + ")";
    }

    private void bind(PreparedStatement statement, int index, Mark mark) throws SQLException {
        if (mark.value() instanceof List<?> members) {
            String type = switch (mark.type()) {
                case INTEGER -> "bigint";
                case DOUBLE -> "float8";
                default -> "text";
            };
            statement.setArray(index, statement.getConnection().createArrayOf(type, members.toArray()));
        } else if (mark.value() == null) {
            // A typed null lets PostgreSQL plan ":site IS NULL".
            statement.setNull(
                    index,
                    switch (mark.type()) {
                        case INTEGER -> Types.BIGINT;
                        case DECIMAL -> Types.NUMERIC;
                        case DOUBLE -> Types.DOUBLE;
                        case BOOLEAN -> Types.BOOLEAN;
                        case DATE_TIME -> Types.TIMESTAMP;
                        case BLOB -> Types.VARBINARY;
                        default -> Types.VARCHAR;
                    });
        } else {
            dialect.set(statement, index, mark.value());
        }
    }
}
