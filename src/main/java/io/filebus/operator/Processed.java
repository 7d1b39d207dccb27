package io.filebus.operator;

import io.filebus.bus.Reject;
import java.util.List;

/**
 * What a portion came to. Each of its rows is accepted or rejected, and a rejected one is in no delivery.
 *
 * @param deliveries in the order to write them, none of them empty
 * @param rejects the portion's own and those of the operators, by line
 */
public record Processed(List<Delivery> deliveries, List<Reject> rejects, int accepted) {}
