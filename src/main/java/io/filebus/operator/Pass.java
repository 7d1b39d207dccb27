package io.filebus.operator;

import static java.util.Objects.requireNonNullElse;

import io.filebus.bus.Block;
import io.filebus.bus.Values;
import io.filebus.project.Operator;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One try at taking rows through the operators. It counts only if it finds no bad row. */
final class Pass {
    final Map<String, Rows> buses = new LinkedHashMap<>();
    final List<Delivery> deliveries = new ArrayList<>();

    /** The first fault of each bad row, by its row in the input. */
    final Map<Integer, Fault> faults = new HashMap<>();

    /** What is wrong with a row, and the text at fault if that is known. */
    record Fault(@Nullable String column, @Nullable String raw, String reason) {}

    void emit(String bus, Rows rows) {
        buses.put(bus, rows);
    }

    void deliver(Operator output, Block block) {
        if (block.size() > 0) {
            deliveries.add(new Delivery(output, block));
        }
    }

    void reject(Rows rows, int row, Fault fault) {
        faults.putIfAbsent(rows.origin(row), fault);
    }

    void reject(Rows rows, int row, Operator operator, @Nullable String column, String reason) {
        int at = column == null ? -1 : Columns.indexOf(rows.block.columns(), column);
        String raw = at < 0
                ? null
                : Values.text(requireNonNullElse(rows.block.vector(at).get(row), ""));
        reject(rows, row, new Fault(column, raw, operator.name() + ": " + reason));
    }
}
