package io.filebus.detect;

import io.filebus.format.Source;
import io.filebus.format.Text;
import io.filebus.layout.Format;
import io.filebus.layout.FormatType;
import io.filebus.layout.Layout;
import io.filebus.layout.Layouts;
import io.filebus.layout.Trait;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.Locale;
import java.util.Objects;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * How a file fits the type that its layout expects.
 *
 * @param type the expected one, if any; for a workbook, the kind of workbook that the file is
 * @param misfit says what the file is, if that type cannot read it
 */
public record ExpectedType(
        @Nullable FormatType type, @Nullable String misfit) {
    /**
     * Looks at the file's start.
     *
     * @param stated the part of {@code expected} that a person gave
     */
    public static ExpectedType check(Source source, Layout expected, Format stated) throws IOException {
        Format format = Layouts.format(expected);
        FormatType type = Kinds.implied(format, Layouts.fileColumns(expected));
        if (type == null || type.has(Trait.ONE_VALUE)) {
            return new ExpectedType(format.type(), null);
        }
        Sample sample = Sample.of(source);
        FileKind kind = FileKind.of(sample);
        if (kind != null && type.reads(kind.type())) {
            return new ExpectedType(kind.type(), null);
        }
        String misfit =
                kind == null ? ofText(sample, format, type, stated) : ofKind(kind, sample, format, type, stated);
        return new ExpectedType(format.type(), misfit);
    }

    private static @Nullable String ofKind(
            FileKind kind, Sample sample, Format format, FormatType type, Format stated) {
        boolean meant = switch (kind) {
            case XML_SPREADSHEET, HTML_PART -> type.has(Trait.ELEMENTS) || isCutOnPurpose(text(sample, format), stated);
            case WEB_PAGE ->
                type.has(Trait.ELEMENTS) && Objects.toString(format.rowPath()).contains("html");
            case ARMOURED_PGP -> false;
            default -> kind.isText() && isCutOnPurpose(text(sample, format), stated);
        };
        return meant ? null : misfit(kind.fileIs(), type, kind == FileKind.WEB_PAGE ? FormatType.TEXT : kind.type());
    }

    private static @Nullable String ofText(Sample sample, Format format, FormatType type, Format stated) {
        String text = text(sample, format).stripLeading();
        if (text.isEmpty()) {
            return null;
        }
        FormatType found =
                StringUtils.containsAny(text.substring(0, 1), '<', '{', '[') ? Kinds.ofMarkup(text, new Notes()) : null;
        if (found != null) {
            // A line such as [1,2] is JSON, and may well be the start of a table.
            boolean sure = found.has(Trait.ELEMENTS) || StringUtils.contains(StringUtils.left(text, 200), '{');
            boolean same = type.has(Trait.NODES) && type.has(Trait.ELEMENTS) == found.has(Trait.ELEMENTS);
            return same || !sure || isCutOnPurpose(text, stated)
                    ? null
                    : misfit("The file is " + found.word().toUpperCase(Locale.ROOT), type, found);
        }
        boolean lacksNodes = type.has(Trait.NODES) && StringUtils.containsNone(text, "<{[") && text.contains("\n");
        return (lacksNodes || (type.has(Trait.SHEETS) && !text.startsWith("<"))) && !Encodings.isBinary(sample)
                ? misfit("The file is plain text", type, FormatType.CSV)
                : null;
    }

    /** Whether a person has laid out how to cut such a file's lines, as with {@code *} for X12. */
    private static boolean isCutOnPurpose(String text, Format stated) {
        String delimiter = stated.delimiter();
        if (delimiter == null) {
            return stated.recordTypes() != null;
        }
        return text.lines().limit(1).anyMatch(line -> line.contains(delimiter))
                && (Boolean.FALSE.equals(stated.header()) || !",;\t".contains(delimiter));
    }

    private static String text(Sample sample, Format format) {
        Encodings.Found wide = Encodings.markedOrWide(sample);
        boolean ebcdic = format.encoding() != null && Text.isEbcdic(format.charset());
        return sample.text(wide != null ? wide.charset() : ebcdic ? format.charset() : StandardCharsets.ISO_8859_1);
    }

    private static String misfit(String fileIs, FormatType expected, FormatType found) {
        return fileIs + ", but the layout is for " + expected.word() + ". Ask the sender for the right file, or set"
                + " format.type to " + found.word() + (found.has(Trait.ONE_VALUE) ? " to take it whole." : ".");
    }
}
