package io.filebus.web;

import io.filebus.bus.ColumnType;
import io.filebus.project.InvalidException;
import io.filebus.project.JsonValues;
import io.filebus.project.Parameter;
import io.filebus.project.ParameterType;
import io.filebus.project.Parameters;
import io.filebus.service.Uploads;
import jakarta.json.JsonValue;
import java.io.IOException;
import java.util.Objects;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;
import org.primefaces.model.file.UploadedFile;

/** One parameter of the start form, with what has been entered for it. */
public final class StartField {
    private static final int LARGEST_BLOB = 16 << 20;

    private final Parameters.Declared declared;
    private final @Nullable JsonValue fallback;
    private String text = "";
    private String time = "";
    private boolean anyway;
    private @Nullable UploadedFile file;

    /** {@code fallback} is what a run uses if nothing is entered. */
    StartField(Parameters.Declared declared, @Nullable JsonValue fallback) {
        this.declared = declared;
        this.fallback = fallback;
    }

    public Parameter getParameter() {
        return declared.parameter();
    }

    public @Nullable JsonValue getFallback() {
        return fallback;
    }

    /** Which input the form shows. */
    public String getInput() {
        if (declared.operator() != null) {
            return "path";
        }
        return switch (getParameter().type()) {
            case STRING, INTEGER, DOUBLE, DECIMAL -> "text";
            case DATE_TIME -> "time";
            case BOOLEAN -> "choice";
            case BLOB -> "blob";
            case ARRAY_STRING, ARRAY_INTEGER, ARRAY_DOUBLE -> "lines";
        };
    }

    /** The keyboard that a touch screen offers. */
    public String getMode() {
        return getParameter().type().element().isNumber() ? "decimal" : "text";
    }

    /** Empty if nothing was entered. */
    Optional<JsonValue> value() {
        ParameterType type = getParameter().type();
        if (type == ParameterType.BLOB && file != null) {
            if (file.getSize() > LARGEST_BLOB) {
                throw invalid("a Blob is limited to 16 MiB here");
            }
            return Optional.of(JsonValues.json(file.getContent()));
        }
        if (text.isBlank() && !time.isEmpty()) {
            throw invalid("give the date too");
        }
        if (text.isBlank()) {
            return Optional.empty();
        }
        UnaryOperator<String> tidy = type.element() == ColumnType.STRING ? UnaryOperator.identity() : String::strip;
        // A list in brackets is read as it is everywhere else.
        boolean inLines = type.array() && !text.strip().matches("(?s)\\[.*]");
        return Optional.of(JsonValues.json(
                inLines
                        ? text.lines().filter(line -> !line.isBlank()).map(tidy).toList()
                        : tidy.apply(text) + (time.isEmpty() ? "" : "T" + time)));
    }

    private InvalidException invalid(String message) {
        return new InvalidException("parameters." + getParameter().name(), message);
    }

    /** The file that was chosen for an input to read. */
    Optional<Uploads.Upload> upload() throws IOException {
        return declared.operator() == null || file == null
                ? Optional.empty()
                : Optional.of(new Uploads.Upload(declared.operator(), file.getFileName(), file.getInputStream()));
    }

    public String getText() {
        return text;
    }

    public void setText(@Nullable String text) {
        this.text = Objects.toString(text, "");
    }

    /** The time of day that goes with a date, which is the text. */
    public String getTime() {
        return time;
    }

    public void setTime(@Nullable String time) {
        this.time = Objects.toString(time, "");
    }

    public boolean isAnyway() {
        return anyway;
    }

    public void setAnyway(boolean anyway) {
        this.anyway = anyway;
    }

    public @Nullable UploadedFile getFile() {
        return file;
    }

    public void setFile(@Nullable UploadedFile file) {
        this.file = file == null || StringUtils.isEmpty(file.getFileName()) ? null : file;
    }
}
