package io.filebus.project;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One row, with a column for each parameter.
 *
 * @param parameters by default all that the project declares
 */
public record InputParameters(String name, @Nullable List<String> parameters) implements Operator {}
