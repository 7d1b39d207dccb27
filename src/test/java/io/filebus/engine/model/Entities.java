package io.filebus.engine.model;

import io.filebus.ledger.AfterReadStep;
import io.filebus.ledger.Numbered;
import io.filebus.ledger.Run;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** Reaches into entities as JPA does, to copy them and to find what has changed. */
final class Entities {
    private static final ClassValue<List<Field>> FIELDS = new ClassValue<>() {
        @Override
        protected List<Field> computeValue(Class<?> type) {
            List<Field> fields = Stream.<Class<?>>iterate(type, each -> each != Object.class, Class::getSuperclass)
                    .flatMap(each -> Arrays.stream(each.getDeclaredFields()))
                    .filter(field -> !Modifier.isStatic(field.getModifiers()))
                    .toList();
            fields.forEach(field -> field.setAccessible(true));
            return fields;
        }
    };

    private static final ClassValue<Constructor<?>> CONSTRUCTORS = new ClassValue<>() {
        @Override
        protected Constructor<?> computeValue(Class<?> type) {
            Constructor<?> bare = Stream.of(type.getDeclaredConstructors())
                    .filter(constructor -> constructor.getParameterCount() == 0)
                    .findAny()
                    .orElseThrow();
            bare.setAccessible(true);
            return bare;
        }
    };

    private Entities() {}

    /** There is one project, so its entry needs no number. */
    static long id(Object entity) {
        return switch (entity) {
            case Numbered numbered -> numbered.id();
            case Run run -> run.id();
            default -> 0;
        };
    }

    static Object copy(Object entity) {
        try {
            Object copy = CONSTRUCTORS.get(entity.getClass()).newInstance();
            for (Field field : FIELDS.get(entity.getClass())) {
                Object value = field.get(entity);
                field.set(copy, value instanceof AfterReadStep ? copy(value) : value);
            }
            return copy;
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
    }

    /** Gives the target the fields in which {@code after} differs from {@code before}, and says whether any does. */
    static boolean carryChanges(Object before, Object after, Object target) {
        boolean changed = false;
        for (Field field : FIELDS.get(before.getClass())) {
            Object value = get(after, field);
            if (value instanceof AfterReadStep) {
                changed |= carryChanges(get(before, field), value, get(target, field));
            } else if (!Objects.equals(value, get(before, field))) {
                set(target, field, value);
                changed = true;
            }
        }
        return changed;
    }

    /** For a field that only queries read. */
    static Object get(Object entity, String name) {
        return get(entity, field(entity, name));
    }

    static void set(Object entity, String name, Object value) {
        set(entity, field(entity, name), value);
    }

    static void number(Object entity, long id) {
        set(entity, field(entity, "id"), id);
    }

    private static Field field(Object entity, String name) {
        return FIELDS.get(entity.getClass()).stream()
                .filter(field -> field.getName().equals(name))
                .findAny()
                .orElseThrow();
    }

    private static Object get(Object entity, Field field) {
        try {
            return field.get(entity);
        } catch (IllegalAccessException e) {
            throw new IllegalStateException(e);
        }
    }

    private static void set(Object entity, Field field, Object value) {
        try {
            field.set(entity, value);
        } catch (IllegalAccessException e) {
            throw new IllegalStateException(e);
        }
    }
}
