package io.filebus.detect;

import io.filebus.layout.Column;
import java.util.Locale;
import java.util.regex.Pattern;

/** Headings that name a code. They only ever keep a column as text, where its values could be either. */
final class CodeHeadings {
    private static final String VERSIONS = "versi(on|ón|one|e)|versão|wersja|release|firmware|build|code|sku";
    private static final Pattern FOR_VERSIONS = endingIn(VERSIONS);
    private static final Pattern FOR_CODES = endingIn(VERSIONS + "|sortcode|account|konto|part|no|nr|number|id");

    private CodeHeadings() {}

    /** Whether {@code 1.10} under it is something else than 1.1. */
    static boolean isForVersions(Column column) {
        return FOR_VERSIONS.matcher(words(column)).matches();
    }

    /** Whether {@code 20-11-05} under it is no date. */
    static boolean isForCodes(Column column) {
        return FOR_CODES.matcher(words(column)).matches();
    }

    private static String words(Column column) {
        return column.name().replaceAll("(\\p{Ll})(\\p{Lu})", "$1 $2").toLowerCase(Locale.ROOT);
    }

    private static Pattern endingIn(String words) {
        return Pattern.compile("(.*\\P{L})?(" + words + ")\\.?");
    }
}
