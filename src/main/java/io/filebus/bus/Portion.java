package io.filebus.bus;

import java.util.List;

/** What a stretch of input came to: its good rows, of which there may be none, and its bad ones. */
public record Portion(Block block, List<Reject> rejects) {}
