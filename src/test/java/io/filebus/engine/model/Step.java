package io.filebus.engine.model;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** An operator between an input and an output. To add one, write it here and list it in {@link #any}. */
sealed interface Step {
    static Step any(Dice dice) {
        return dice.pick(List.of(
                new FirstOfEach("kind"),
                new FirstOfEach("id"),
                new Above(dice.between(5, 40)),
                new Times(dice.between(2, 5)),
                new DividesByQty()));
    }

    /** Its keys in the project, besides its name and what feeds it. */
    String json();

    /** What it makes of a whole file. Empty if one of the rows is bad for it. */
    Optional<List<Row>> apply(List<Row> rows);

    private static String computing(String qty) {
        return "'type': 'computing', 'columns': [{'name': 'qty', 'expression': '" + qty + "'}]";
    }

    record FirstOfEach(String column) implements Step {
        @Override
        public String json() {
            return "'type': 'distinct', 'key': ['" + column + "']";
        }

        @Override
        public Optional<List<Row>> apply(List<Row> rows) {
            Map<String, Row> first = new LinkedHashMap<>();
            rows.forEach(row -> first.putIfAbsent(column.equals("id") ? row.id() : row.kind(), row));
            return Optional.of(List.copyOf(first.values()));
        }
    }

    record Above(int least) implements Step {
        @Override
        public String json() {
            return "'type': 'filter', 'condition': 'qty > " + least + "'";
        }

        @Override
        public Optional<List<Row>> apply(List<Row> rows) {
            return Optional.of(
                    rows.stream().filter(row -> row.quantity() > least).toList());
        }
    }

    record Times(int factor) implements Step {
        @Override
        public String json() {
            return computing("qty * " + factor);
        }

        @Override
        public Optional<List<Row>> apply(List<Row> rows) {
            return Optional.of(rows.stream()
                    .map(row -> row.with(Map.of("qty", String.valueOf(row.quantity() * factor))))
                    .toList());
        }
    }

    /** Changes no value, but makes a row with the quantity 0 bad. */
    record DividesByQty() implements Step {
        @Override
        public String json() {
            return computing("qty + 0 % qty");
        }

        @Override
        public Optional<List<Row>> apply(List<Row> rows) {
            return rows.stream().anyMatch(row -> row.quantity() == 0) ? Optional.empty() : Optional.of(rows);
        }
    }
}
