package io.filebus.detect;

import io.filebus.layout.FormatType;
import java.io.IOException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** What the end of a file says about whether its writer has finished. */
public enum Ending {
    /** It has what closes its format, or its format has no such thing. */
    COMPLETE(""),
    LINE_END(""),
    /** Usual for some senders, and a pause for all others. */
    NO_LINE_END("its last line has no line end"),
    EMPTY("it is empty"),
    ZEROS("it ends in zeros"),
    NO_BRACKET("it has no closing bracket"),
    NO_TAG("it has no closing tag"),
    NO_ZIP_DIRECTORY("it has no zip directory"),
    NO_PDF_END("it has no PDF end mark"),
    CUT_GZIP("its gzip data is cut off"),
    UNREADABLE("its end cannot be read");

    private final String sign;

    Ending(String sign) {
        this.sign = sign;
    }

    /** Reads the start and the end of a file. {@code stated} is the type that its input gives, if any. */
    public static Ending of(Path file, @Nullable FormatType stated) {
        try {
            return FileEnd.of(file).judge(stated);
        } catch (IOException e) {
            return UNREADABLE;
        }
    }

    /** {@code lineEnds} says whether the feed's files end in a line end, or may do so. */
    public boolean looksUnfinished(boolean lineEnds) {
        return this == NO_LINE_END ? lineEnds : this != COMPLETE && this != LINE_END;
    }

    /** Why the file looks unfinished, as a clause. */
    public String sign() {
        return sign;
    }
}
