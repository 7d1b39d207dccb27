package io.filebus.detect;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Finds the lists whose items are the fields of their parent, each named by a value of its own:
 * {@code <field name="id">}, {@code {"key": "id", "value": 7}}, or a statement's balances with their types.
 */
final class NamedValues {
    /** A list with more names than this is data. */
    static final int MOST_NAMES = 500;

    private static final int FEW_NAMES = 50;

    /** Words that end the name of such a list, in the singular. */
    private static final Set<String> FIELD_WORDS = words(
            "field fld fl property prop attribute attr parameter param column col"
                    + " cell tag meta metadata option setting header characteristic spec specification variable dimension"
                    + " feld eigenschaft merkmal champ attribut campo atributo attributo pole atrybut parametr cecha veld");

    private static final Set<String> NAME_WORDS = words("key name k n nazwa klucz nom nombre nome naam clave");

    /** Words for a name that many records have for other reasons. */
    private static final Set<String> WEAK_NAME_WORDS = words("code id label title type val");

    private static final Set<String> VALUE_WORDS = words("value val v wert valeur valor valore wartosc waarde");

    /** Lists of records that hold one of each type. */
    private static final Set<String> TYPED_LISTS = words("bal balance saldo");

    private static final Set<String> TYPE_WORDS = words("tp type typ");

    /** Fields that say what an EDI or IDoc segment means. */
    private static final Set<String> QUALIFIERS = words("qualifier qualf parvw iddat sumid");

    private NamedValues() {}

    private static Set<String> words(String text) {
        return Set.of(text.split(" ", -1));
    }

    /** By the names of a list's path, the child that may name its items. Only a scan of its values can tell. */
    static Map<List<String>, String> candidates(Structure top) {
        Map<List<String>, String> keys = new HashMap<>();
        top.all().filter(node -> node != top && node.repeats()).forEach(list -> {
            Structure key = key(list);
            if (key != null) {
                keys.put(list.path().names(), key.name());
            }
        });
        return keys;
    }

    private static @Nullable Structure key(Structure list) {
        if (list.isTuple() || list.children().isEmpty() || holdsRecords(list)) {
            return null;
        }
        List<Structure> always = list.children().stream()
                .filter(child -> child.count() == list.count() && !child.repeats())
                .toList();
        for (Structure child : always) {
            boolean typed = TYPED_LISTS.contains(list.word()) && TYPE_WORDS.contains(child.word());
            if ((typed || QUALIFIERS.contains(child.word())) && !list.isRowWord()) {
                return child;
            }
        }
        boolean fields = isOfFields(list);
        if (list.children().size() > (fields ? 6 : 3)) {
            return null;
        }
        Structure best = null;
        for (Structure child : always) {
            boolean fits = child.children().isEmpty()
                    && hasValue(list, child, fields)
                    && rank(child) >= (fields ? 1 : list.isRowWord() || parents(list) == 1 ? 3 : 2);
            best = fits && (best == null || rank(child) > rank(best)) ? child : best;
        }
        return best;
    }

    private static int rank(Structure key) {
        String word = key.word();
        if (NAME_WORDS.contains(word)) {
            return word.equals("key") ? 3 : 2;
        }
        return WEAK_NAME_WORDS.contains(word) || FIELD_WORDS.contains(word) ? 1 : 0;
    }

    private static boolean holdsRecords(Structure node) {
        return node.children().stream()
                .anyMatch(child -> (child.repeats() && !child.children().isEmpty()) || holdsRecords(child));
    }

    private static boolean hasValue(Structure list, Structure key, boolean fields) {
        return (list.example() != null && list.elements().isEmpty())
                || list.children().stream()
                        .anyMatch(child -> child != key
                                && (isValue(child) || (fields && list.children().size() == 2 && rank(key) > 1)));
    }

    static boolean isValue(Structure node) {
        return VALUE_WORDS.contains(node.word());
    }

    /** Whether the list's name, or that of an element around nothing else, says that it holds fields. */
    static boolean isOfFields(Structure list) {
        Structure parent = list.parent();
        return FIELD_WORDS.contains(list.word())
                || (parent != null
                        && !parent.repeats()
                        && parent.children().size() == 1
                        && FIELD_WORDS.contains(parent.word()));
    }

    /** Whether an item is a record with its type, rather than one value with its name. */
    static boolean isTyped(Structure list, String key) {
        Structure child = list.child(key);
        return TYPED_LISTS.contains(list.word()) || (child != null && QUALIFIERS.contains(child.word()));
    }

    /** Whether the names behave as those of fields do: they come again in each parent, but seldom twice in one. */
    static boolean areProved(Structure list, String key, List<Structure> kinds) {
        Structure wanted = key(list);
        long repeated = kinds.stream().filter(Structure::repeats).count();
        if (wanted == null || !wanted.name().equals(key) || repeated * 2 > kinds.size()) {
            return false;
        }
        boolean recur = list.count() >= 2L * kinds.size();
        if (isOfFields(list) || isTyped(list, key) || rank(wanted) == 3) {
            return recur || kinds.size() <= FEW_NAMES || parents(list) == 1;
        }
        return recur && repeated == 0 && 2 * list.count() >= kinds.size() * parents(list);
    }

    private static long parents(Structure list) {
        Structure parent = list.parent();
        return parent == null ? 1 : parent.count();
    }
}
