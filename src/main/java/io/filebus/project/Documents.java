package io.filebus.project;

import io.filebus.bus.Word;
import jakarta.json.JsonException;
import jakarta.json.JsonValue;
import jakarta.json.bind.Jsonb;
import jakarta.json.bind.JsonbBuilder;
import jakarta.json.bind.JsonbConfig;
import jakarta.json.bind.serializer.DeserializationContext;
import jakarta.json.bind.serializer.JsonbDeserializer;
import jakarta.json.bind.serializer.JsonbSerializer;
import jakarta.json.bind.serializer.SerializationContext;
import jakarta.json.spi.JsonProvider;
import jakarta.json.stream.JsonGenerator;
import jakarta.json.stream.JsonParser;
import java.io.StringReader;
import java.io.StringWriter;
import java.lang.reflect.Type;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Objects;

/** Settings records to JSON and back. */
public final class Documents {
    /** Looking the provider up is slow, so it is done once. */
    public static final JsonProvider JSON = JsonProvider.provider();

    private static final Jsonb JSONB = JsonbBuilder.newBuilder()
            .withProvider(JSON)
            .withConfig(configuration())
            .build();

    private Documents() {}

    /** How Filebus uses JSON-B: an enum is its word. */
    public static JsonbConfig configuration() {
        return new JsonbConfig().withSerializers(new Words()).withDeserializers(new Words());
    }

    /** Reads what {@link #writePlain} wrote, unchecked. */
    public static <T> T readPlain(String json, Class<T> type) {
        return JSONB.fromJson(json, type);
    }

    /** Writes a record that no person will read, faster than {@link #write} does. */
    public static String writePlain(Object value) {
        return JSONB.toJson(value);
    }

    /** Reads a document, or throws an {@link InvalidException} that names every unknown, missing or ill-typed key. */
    public static <T> T read(String json, Class<T> type) {
        return read(parse(json), type);
    }

    public static <T> T read(JsonValue json, Class<T> type) {
        return JSONB.fromJson(Shape.conform(json, type).toString(), type);
    }

    /** The document on one line, its keys in the order of the record's components and without null ones. */
    public static String write(Object document) {
        return tree(document).toString();
    }

    public static JsonValue tree(Object document) {
        return Shape.conform(parse(JSONB.toJson(document)), document.getClass());
    }

    public static String pretty(JsonValue json) {
        var text = new StringWriter();
        try (var writer = JSON.createWriterFactory(Map.of(JsonGenerator.PRETTY_PRINTING, true))
                .createWriter(text)) {
            writer.write(json);
        }
        return text.toString();
    }

    /** Any one JSON value. */
    public static JsonValue parse(String json) {
        try (JsonParser parser = JSON.createParser(new StringReader(json.replaceFirst("^\uFEFF", "")))) {
            parser.next();
            JsonValue value = parser.getValue();
            if (parser.hasNext()) {
                throw new JsonException("more follows the first value");
            }
            return value;
        } catch (NoSuchElementException e) {
            throw new InvalidException("", "expected JSON, found nothing");
        } catch (RuntimeException e) {
            // Parsson reports its limits on depth and digits with plain runtime exceptions.
            throw new InvalidException("", "not valid JSON: " + e.getMessage());
        }
    }

    private static final class Words implements JsonbSerializer<Word>, JsonbDeserializer<Word> {
        @Override
        public void serialize(Word word, JsonGenerator generator, SerializationContext context) {
            generator.write(word.word());
        }

        @Override
        public Word deserialize(JsonParser parser, DeserializationContext context, Type type) {
            return Objects.requireNonNull(Shape.words((Class<?>) type).get(parser.getString()));
        }
    }
}
