package io.filebus.read;

import io.filebus.bus.ColumnType;
import io.filebus.bus.RefusedException;
import io.filebus.detect.Currencies;
import io.filebus.format.Sentences;
import io.filebus.layout.Column;
import io.filebus.layout.Layout;
import io.filebus.layout.Layouts;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/** Refuses a currency in a column that earlier files had as plain numbers, since those may be in another one. */
final class NewCurrency {
    private NewCurrency() {}

    static void refuse(Layout expected, Layout complete, ReadSettings settings) {
        Set<String> used = settings.used();
        for (Column column : Layouts.fileColumns(complete)) {
            Optional<String> currency =
                    Layouts.type(column).isNumber() ? Currencies.notInHeading(column) : Optional.empty();
            if (currency.isPresent()
                    && settings.uncheckedLines() == 0
                    && (used == null || used.contains(column.name()))
                    && !settings.keepsAsText(column)
                    && Layouts.fileColumns(expected).stream()
                            .anyMatch(was -> was.name().equals(column.name()) && wasPlain(was, settings))) {
                throw new RefusedException("The column " + Sentences.quote(column.name()) + " has amounts in "
                        + currency.get() + ", and had no currency before. If the earlier amounts are in "
                        + currency.get()
                        + " too, give the column the type Decimal and the pattern " + column.pattern()
                        + ". A layout that has columns reads only those, so list them all.");
            }
        }
    }

    /** A type that is only stated says nothing of earlier files. */
    private static boolean wasPlain(Column expected, ReadSettings settings) {
        ColumnType seen = Boolean.TRUE.equals(expected.detected())
                ? expected.type()
                : Layouts.typeOf(Objects.requireNonNullElse(settings.learned(), Layout.UNKNOWN), expected.name());
        return expected.pattern() == null && seen != null && seen.isNumber();
    }
}
