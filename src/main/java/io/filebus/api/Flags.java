package io.filebus.api;

import io.filebus.project.InvalidException;
import jakarta.ws.rs.QueryParam;
import jakarta.ws.rs.ext.ParamConverter;
import jakarta.ws.rs.ext.ParamConverterProvider;
import jakarta.ws.rs.ext.Provider;
import java.lang.annotation.Annotation;
import java.lang.reflect.Type;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Reads a query's flags, such as {@code wait}. Jakarta REST would take every word but "true" for false. */
@Provider
public class Flags implements ParamConverterProvider {
    @Override
    @SuppressWarnings("unchecked")
    public <T> @Nullable ParamConverter<T> getConverter(Class<T> type, Type generic, Annotation[] annotations) {
        for (Annotation annotation : annotations) {
            if (type == boolean.class && annotation instanceof QueryParam query) {
                return (ParamConverter<T>) new Flag(query.value());
            }
        }
        return null;
    }

    private record Flag(String name) implements ParamConverter<Boolean> {
        @Override
        public Boolean fromString(@Nullable String text) {
            return switch (text == null ? "false" : text.toLowerCase(Locale.ROOT)) {
                case "true", "1", "" -> true;
                case "false", "0" -> false;
                default -> throw new InvalidException(name, "expected true or false, found " + text);
            };
        }

        @Override
        public String toString(Boolean value) {
            return value.toString();
        }
    }
}
