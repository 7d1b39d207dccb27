package io.filebus.web.designer;

import java.util.List;
import java.util.Locale;
import java.util.ResourceBundle;
import org.apache.commons.lang3.StringUtils;

/**
 * How a form words a setting, from {@code settings.properties}. One that is not there is labelled by its name.
 *
 * @param usual what holds if the setting is left out
 */
public record Wording(String label, String usual, String help) {
    private static final ResourceBundle BUNDLE =
            ResourceBundle.getBundle(Wording.class.getPackageName() + ".settings", Locale.ROOT);

    /** Looks for {@code InputFile.mask}, then for {@code mask}. */
    static Wording of(String id) {
        String name = id.substring(id.indexOf('.') + 1);
        String entry =
                BUNDLE.containsKey(id) ? BUNDLE.getString(id) : BUNDLE.containsKey(name) ? BUNDLE.getString(name) : "";
        String[] parts = (entry + "||").split("\\|", 3);
        String spelled =
                StringUtils.capitalize(name.replaceAll("([A-Z])", " $1").toLowerCase(Locale.ROOT));
        return new Wording(
                parts[0].isBlank() ? spelled : parts[0].strip(),
                parts[1].strip(),
                StringUtils.stripEnd(parts[2], "|").strip());
    }

    /** Looks for {@code OutputFile.Format.sheet} first, as a key may mean something else in one owner. */
    static Wording within(Class<?> owner, String id) {
        String own = owner.getSimpleName() + "." + id;
        return of(BUNDLE.containsKey(own) ? own : id);
    }

    /** The values that an input suggests. */
    static List<String> suggestions(String key) {
        return BUNDLE.containsKey("suggest." + key)
                ? List.of(BUNDLE.getString("suggest." + key).split(" ", -1))
                : List.of();
    }

    /** A choice as a list shows it. */
    static String option(Key key, String word) {
        String id = key.id() + "." + word;
        return BUNDLE.containsKey(id) ? BUNDLE.getString(id) : word;
    }

    /** The heading of one item of a list. */
    static String item(Class<?> type) {
        return of("item." + type.getSimpleName()).label().strip();
    }
}
