package io.filebus.detect;

import io.filebus.format.Sentences;
import io.filebus.layout.Column;
import io.filebus.layout.Format;
import io.filebus.layout.Layouts;
import io.filebus.layout.Trait;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Chooses between the point and the comma for one column, by its numbers so far. */
final class DecimalMark {
    /** Who writes in these scripts has no decimal comma. */
    private static final Pattern EAST_ASIAN = Pattern.compile("[\\p{IsHan}\\p{IsKatakana}\\p{IsHangul}]");

    private final Format format;
    private final Column given;
    private final NumberTally numbers;

    DecimalMark(Format format, Column given, NumberTally numbers) {
        this.format = format;
        this.given = given;
        this.numbers = numbers;
    }

    boolean isStated() {
        return given.decimalSeparator() != null
                || format.decimalSeparator() != null
                || given.thousandsSeparator() != null
                || format.thousandsSeparator() != null;
    }

    /** The mark that more of the numbers need, or null. */
    @Nullable
    String proved() {
        long lead = numbers.point.proofs - numbers.comma.proofs;
        return lead == 0 ? null : lead > 0 ? "." : ",";
    }

    /** Whether the numbers that need the other mark are few enough to be bad rows, together with so many odd cells. */
    boolean isUniform(long odd) {
        long fewer = isStated() ? 0 : Math.min(numbers.point.proofs, numbers.comma.proofs);
        return fewer == 0 || OddCells.areFew(fewer + odd, Math.max(numbers.point.proofs, numbers.comma.proofs));
    }

    /** Whether a number has two readings, of which neither is the usual one in such a file. */
    boolean isAmbiguous() {
        Example example = numbers.ambiguous;
        return example != null
                && (example.text().contains(",") || !format.hasUsualPoint() || numbers.amounts.doubtsPoint());
    }

    /** The stated mark, the column's own, the file's, or the one that goes with the currency; null if there is none. */
    @Nullable
    String choose(@Nullable String own, @Nullable String fileMark) {
        if (isStated()) {
            return Layouts.spelling(format, given).decimalMark();
        }
        if (own != null) {
            return own;
        }
        if (fileMark != null && !(isAmbiguous() && numbers.speaksAgainst(fileMark))) {
            return fileMark;
        }
        Example example = numbers.ambiguous;
        return example != null
                        && example.text().contains(",")
                        && (numbers.amounts.suggestsPoint()
                                || EAST_ASIAN.matcher(given.name()).find())
                ? "."
                : null;
    }

    /** Why the column cannot be read without a mark, or null if it can. */
    @Nullable
    String doubt() {
        Example example = numbers.ambiguous;
        return example == null || !(isAmbiguous() || (format.has(Trait.GRID) && numbers.speaksAgainst(".")))
                ? null
                : "Line " + example.line() + ": " + Sentences.quote(example.text()) + " in the column "
                        + Sentences.quote(given.name())
                        + " may have a decimal mark or a thousands mark, and no other value"
                        + " settles it. Set format.decimalSeparator to \".\" or \",\".";
    }
}
