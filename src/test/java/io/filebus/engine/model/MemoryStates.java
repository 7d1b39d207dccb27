package io.filebus.engine.model;

import io.filebus.ledger.Numbered;
import io.filebus.ledger.StateRecords;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** The queries of {@code store.ProjectStates}, for one project. */
record MemoryStates(MemoryStorage store) implements StateRecords {
    private static final class Text extends Numbered {
        String name;
        String content;
    }

    @Override
    public Optional<String> get(String project, String name) {
        return store.select(Text.class, text -> text.name.equals(name)).stream()
                .map(text -> text.content)
                .findAny();
    }

    @Override
    public Map<String, String> under(String project, String prefix) {
        return store.select(Text.class, text -> text.name.startsWith(prefix)).stream()
                .collect(Collectors.toMap(text -> text.name.substring(prefix.length()), text -> text.content));
    }

    @Override
    public void put(String project, String name, String content) {
        var text = new Text();
        text.name = name;
        text.content = content;
        store.inTransaction(() -> {
            remove(project, name);
            store.add(text);
        });
    }

    @Override
    public void remove(String project, String name) {
        store.delete(Text.class, text -> text.name.equals(name));
    }
}
