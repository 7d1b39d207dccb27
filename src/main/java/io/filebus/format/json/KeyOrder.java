package io.filebus.format.json;

import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.io.SerializedString;

/**
 * Reads the keys of objects. Records mostly repeat their keys in one order, and the parser confirms an expected key much
 * faster than it looks one up.
 */
final class KeyOrder {
    private static final int REMEMBERED = 4096;
    private static final int LONGEST = 100;

    private final Map<String, Key> known = new HashMap<>();
    private Key last = new Key("");

    private static final class Key {
        final SerializedString name;
        Key follower = this;

        Key(String name) {
            this.name = new SerializedString(name);
        }
    }

    /** The next key, or null at the object's end. */
    @Nullable
    String next(JsonParser parser) {
        if (parser.nextName(last.follower.name)) {
            last = last.follower;
            return last.name.getValue();
        }
        if (parser.currentToken() != JsonToken.PROPERTY_NAME) {
            return null;
        }
        String name = parser.currentName();
        Key key = known.get(name);
        if (key == null
                && known.size() < REMEMBERED
                && name.length() <= LONGEST
                && name.chars().noneMatch(c -> Character.isSurrogate((char) c))) {
            key = new Key(name);
            known.put(name, key);
        }
        if (key != null) {
            last.follower = key;
            last = key;
        }
        return name;
    }
}
