package io.filebus.detect;

import io.filebus.layout.Column;
import io.filebus.layout.Emission;
import io.filebus.layout.Format;
import java.util.List;

/**
 * What a file was found to be.
 *
 * @param notes the evidence for each answer, a sentence each, with the runner-up where it was close
 */
public record Detection(Format format, List<Column> columns, Emission emission, List<String> notes) {}
