package io.filebus.read;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.filebus.bus.BusColumn;
import io.filebus.bus.Portion;
import io.filebus.bus.Reject;
import io.filebus.bus.Values;
import io.filebus.layout.Layout;
import io.filebus.layout.Layouts;
import io.filebus.project.Documents;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** All that a reading gave. A row is its values as text, joined by bars. */
record Read(List<Portion> portions, Reading reading) {
    static final Instant LOAD_TIME = Instant.parse("2026-05-01T08:00:00Z");

    /** A sound layout from JSON in which a backtick stands for a quote. */
    static Layout layout(String json) {
        Layout layout = Documents.read(json.replace('`', '"'), Layout.class);
        assertThat(Layouts.problems(layout)).isEmpty();
        return layout;
    }

    static ReadSettings settings(String layout) {
        return ReadSettings.of(layout(layout), LOAD_TIME);
    }

    static Read of(String text) throws IOException {
        return of(text, "{}");
    }

    static Read of(String text, String layout) throws IOException {
        return of(text.getBytes(UTF_8), settings(layout));
    }

    static Read of(String text, ReadSettings settings) throws IOException {
        return of(text.getBytes(UTF_8), settings);
    }

    static Read of(byte[] bytes, ReadSettings settings) throws IOException {
        Path folder = Files.createTempDirectory("read");
        Path file = Files.write(folder.resolve("feed.dat"), bytes);
        try {
            return of(file, settings);
        } finally {
            Files.delete(file);
            Files.delete(folder);
        }
    }

    static Read of(Path file, ReadSettings settings) throws IOException {
        try (Reading reading = Readings.open(file, settings)) {
            List<Portion> portions = new ArrayList<>();
            for (Portion portion = reading.next(); portion != null; portion = reading.next()) {
                portions.add(portion);
            }
            return new Read(portions, reading);
        }
    }

    static String text(List<Object> row) {
        return row.stream()
                .map(value -> value == null ? "" : Values.text(value))
                .collect(Collectors.joining("|"));
    }

    List<String> names() {
        return reading.columns().stream().map(BusColumn::name).toList();
    }

    List<String> rows() {
        return portions.stream()
                .flatMap(portion -> portion.block().rows().stream())
                .map(Read::text)
                .toList();
    }

    /** The rows of a reading that must have no rejects. */
    List<String> cleanRows() {
        assertThat(rejects()).isEmpty();
        return rows();
    }

    List<Long> lines() {
        return portions.stream()
                .flatMap(portion -> IntStream.range(0, portion.block().size()).mapToObj(portion.block()::line))
                .toList();
    }

    /** Each with its place among the records of the whole file. */
    List<Reject> rejects() {
        List<Reject> all = new ArrayList<>();
        long first = 0;
        for (Portion portion : portions) {
            for (Reject reject : portion.rejects()) {
                all.add(reject.at(first + reject.record()));
            }
            first += portion.records();
        }
        return all;
    }

    /** Each reject as its line, its column and its raw text. */
    List<String> faults() {
        return rejects().stream()
                .map(reject -> reject.line() + " " + reject.column() + " " + reject.raw())
                .toList();
    }

    String notes() {
        return String.join(" ", reading.notes());
    }
}
