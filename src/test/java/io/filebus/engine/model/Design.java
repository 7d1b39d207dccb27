package io.filebus.engine.model;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/** One version of a project. All its inputs read every file of one folder. */
record Design(List<Input> inputs, Settings settings) {
    /** The keys that the inputs share. */
    record Settings(boolean byName, boolean supersede, String duplicates, String afterRead, int settleSeconds) {}

    /** {@code unique} is a rule of the column {@code id}. */
    record Input(String name, boolean unique, int maxRejects, List<Branch> branches) {
        boolean hasSink(Predicate<Sink> which) {
            return branches.stream().map(Branch::sink).anyMatch(which);
        }
    }

    /** The way from an input to one of its outputs. */
    record Branch(List<Step> steps, Sink sink) {}

    Input input(String name) {
        return inputs.stream()
                .filter(input -> input.name().equals(name))
                .findAny()
                .orElseThrow();
    }

    String json() {
        List<String> operators = new ArrayList<>();
        List<String> triggers = new ArrayList<>();
        for (Input input : inputs) {
            operators.add(json(input));
            triggers.add("{'type': 'file', 'operator': '" + input.name() + "'}");
            for (Branch branch : input.branches()) {
                String from = input.name();
                for (Step step : branch.steps()) {
                    String name = "step" + operators.size();
                    operators.add(operator(name, from, step.json()));
                    from = name;
                }
                operators.add(operator(branch.sink().name(), from, branch.sink().json()));
            }
        }
        return "{'enabled': true, 'triggers': %s, 'operators': %s}"
                .formatted(triggers, operators)
                .replace('\'', '"');
    }

    private static String operator(String name, String from, String keys) {
        return "{'name': '%s', 'from': '%s', %s}".formatted(name, from, keys);
    }

    private String json(Input input) {
        return """
                {'name': '%s', 'type': 'inputFile', 'connection': 'inbox', 'mask': '*.csv;*.zip', 'maxRejects': %d,
                 'orderBy': '%s', 'supersede': %b, 'duplicates': '%s', 'afterRead': {'action': '%s', 'holdSeconds': 60}, 'settleSeconds': %d,
                 'format': {'type': 'csv', 'encoding': 'UTF-8', 'delimiter': ',', 'header': true, 'skipRows': 0, 'footerRows': 0},
                 'columns': [{'name': 'id', 'type': 'Integer', 'unique': %b}, {'name': 'kind', 'type': 'String'},
                             {'name': 'qty', 'type': 'Integer', 'required': true}]}""".formatted(
                        input.name(),
                        input.maxRejects(),
                        settings.byName() ? "name" : "modified",
                        settings.supersede(),
                        settings.duplicates(),
                        settings.afterRead(),
                        settings.settleSeconds(),
                        input.unique());
    }

    @Override
    public String toString() {
        var text = new StringBuilder(settings.toString());
        for (Input input : inputs) {
            text.append(
                    "\n      %s: unique %b, maxRejects %d".formatted(input.name(), input.unique(), input.maxRejects()));
            input.branches().forEach(branch -> text.append("\n        " + branch.steps() + " -> " + branch.sink()));
        }
        return text.toString();
    }
}
