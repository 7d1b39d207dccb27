package io.filebus.web;

import io.filebus.bus.Block;
import io.filebus.service.Rows;
import io.filebus.store.BlockStore;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.apache.commons.io.function.Uncheck;

/**
 * A page of the stored bus, as {@code <fb:storedRows>} shows it.
 *
 * @param outputs the rows of each output to the bus, of which {@code output} is shown
 * @param grids one for each stretch of rows that have the same columns
 */
public record StoredRows(Map<String, Long> outputs, String output, List<Grid> grids, Pager pager) {
    static StoredRows of(Rows rows, List<BlockStore.Entry> blocks, Address address) {
        Map<String, Long> outputs = blocks.stream()
                .collect(Collectors.groupingBy(
                        BlockStore.Entry::operator, TreeMap::new, Collectors.summingLong(BlockStore.Entry::rows)));
        String output = outputs.keySet().stream()
                .max(Comparator.comparing(name -> name.equals(address.text("output"))))
                .orElse("");
        Pager pager = Pager.over(address, outputs.getOrDefault(output, 0L));
        List<BlockStore.Entry> chosen =
                blocks.stream().filter(block -> block.operator().equals(output)).toList();
        List<Grid> grids = new ArrayList<>();
        Uncheck.run(() -> rows.read(chosen, pager.offset(), pager.shown(), slice -> {
            Block block = slice.block();
            if (grids.isEmpty() || !grids.getLast().columns().equals(block.columns())) {
                grids.add(new Grid(block.columns(), new ArrayList<>(), true));
            }
            for (int row = 0; row < block.size(); row++) {
                grids.getLast()
                        .rows()
                        .add(Grid.row(
                                block,
                                row,
                                block.columns().size(),
                                Links.line(slice.file(), block.file(), block.line(row))));
            }
        }));
        return new StoredRows(outputs, output, grids, pager);
    }

    public long total() {
        return outputs.values().stream().mapToLong(Long::longValue).sum();
    }
}
