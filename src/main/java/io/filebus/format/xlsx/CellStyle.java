package io.filebus.format.xlsx;

import io.filebus.format.Cells;
import io.filebus.format.Unit;
import io.filebus.format.xlsx.Styles.Shown;
import java.util.List;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * What a cell's number format makes of its number.
 *
 * @param masks the format's sections if it is one for codes with leading zeros, and else none
 */
record CellStyle(Shown shown, @Nullable Unit unit, List<FormatSection> masks) {
    static final CellStyle PLAIN = new CellStyle(Shown.NUMBER, null, List.of());

    private static final int LONG_DIGITS = 18;

    static CellStyle of(Shown shown) {
        return new CellStyle(shown, null, List.of());
    }

    static CellStyle of(@Nullable String code) {
        Shown shown = Styles.shownBy(code);
        if (code == null || code.length() > Styles.LONGEST_CODE || shown != Shown.NUMBER) {
            return of(shown);
        }
        List<FormatSection> sections = FormatSection.of(code);
        FormatSection first = sections.getFirst();
        List<FormatSection> masks = first.hasCondition() ? sections : List.of(first);
        return masks.stream().anyMatch(FormatSection::pads)
                ? new CellStyle(shown, null, masks)
                : new CellStyle(shown, unit(sections), List.of());
    }

    /** Where negative numbers have the other word for their side, the stored sign says all. */
    private static @Nullable Unit unit(List<FormatSection> sections) {
        Unit unit = sections.getFirst().unit();
        Unit negative = sections.size() > 1 ? sections.get(1).unit() : null;
        return unit != null && negative != null && !unit.side().equals(negative.side())
                ? Unit.in(unit.name(), false)
                : unit;
    }

    /** Adds a number that is spelled as in JSON. */
    void add(Cells cells, String number) {
        FormatSection mask = masks.isEmpty() || !StringUtils.isNumeric(number) ? null : maskFor(number);
        if (mask == null) {
            cells.add(Cells.Kind.NUMBER, number);
            cells.markUnit(unit);
        } else {
            cells.addCode(mask.show(number), number);
        }
    }

    private @Nullable FormatSection maskFor(String digits) {
        long number = digits.length() > LONG_DIGITS ? Long.MAX_VALUE : Long.parseLong(digits);
        for (FormatSection mask : masks) {
            if (mask.takes(number)) {
                return mask.isMask() ? mask : null;
            }
        }
        return null;
    }
}
