package io.filebus.output;

import io.filebus.bus.Block;
import io.filebus.bus.BusColumn;
import io.filebus.database.Targets;
import io.filebus.fault.Failpoint;
import io.filebus.operator.OutputCheck;
import io.filebus.project.OutputQueue;
import io.filebus.project.Parameters;
import java.io.IOException;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** Messages that are sent after the commit. */
record MessageOutput(OutputQueue settings, Parameters parameters, Destinations destinations) implements Output {
    @Override
    public String name() {
        return settings.name();
    }

    @Override
    public Optional<String> connection() {
        return Optional.ofNullable(settings.connection()).map(parameters::fill);
    }

    @Override
    public String server() {
        return "the broker" + connection().map(name -> " " + name).orElse("");
    }

    @Override
    public boolean can(Ability ability) {
        return ability == Ability.APPEND || ability == Ability.PUBLISH;
    }

    /** A parameter without a value throws here. */
    @Override
    public Optional<OutputCheck> check(Targets targets, List<BusColumn> columns) {
        Stream.of(settings.connection(), settings.queue())
                .filter(Objects::nonNull)
                .forEach(parameters::fill);
        return Optional.empty();
    }

    /**
     * A block at a time. The journal has the rows that are sent for certain, so after a crash only the block after them is
     * sent again, whose ids the broker still knows.
     */
    @Override
    public void publish(Publication rows) throws IOException {
        long sent = Long.parseLong(Objects.requireNonNullElse(rows.journal().read(), "0"));
        long before = 0;
        for (Iterator<Block> blocks = rows.blocks().iterator(); blocks.hasNext(); ) {
            before += send(blocks.next(), rows, before, sent);
            if (before > sent && blocks.hasNext()) {
                Failpoint.AFTER_MESSAGES.reach();
                rows.journal().write(Long.toString(before));
            }
        }
    }

    private int send(Block block, Publication rows, long before, long sent) throws IOException {
        if (before >= sent) {
            destinations.send(settings, block, rows.load(), before + 1, parameters);
        }
        return block.size();
    }

    @Override
    public Optional<String> obstacle(Targets targets, StandingFile file) {
        return file.rowsGiven(this) == 0
                ? Optional.empty()
                : Optional.of("messages that were sent cannot be called back");
    }

    @Override
    public String effect(Targets targets, String rows, NewerFiles newer) {
        return "sends " + rows + " to the queue " + settings.queue();
    }
}
