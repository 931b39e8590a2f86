package dev.weir.etl.task;

import java.io.IOException;
import java.io.Serializable;
import java.lang.reflect.Constructor;
import java.lang.reflect.RecordComponent;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Replaces a Java record in a serialisation stream. Java deserialises each record class by generating method handles, which for a plan
 * takes a twentieth of a small run's time. This class calls the same constructor by reflection.
 */
final class PackedRecord implements Serializable {
    private static final long serialVersionUID = 1;

    private final Class<?> type;
    private final Class<?>[] types;
    private final @Nullable Object[] values;

    private PackedRecord(Object record) throws ReflectiveOperationException {
        this.type = record.getClass();
        RecordComponent[] components = type.getRecordComponents();
        this.types = new Class<?>[components.length];
        this.values = new Object[components.length];
        for (int i = 0; i < components.length; i++) {
            java.lang.reflect.Field field = type.getDeclaredField(components[i].getName());
            field.setAccessible(true);
            types[i] = field.getType();
            values[i] = field.get(record);
        }
    }

    /**
     * Returns a packed form of a serialisable record. Any other object is returned as it is, and so is a record that has a
     * {@code readResolve} method or is in a named module.
     */
    static Object replace(Object object) throws IOException {
        try {
            return object instanceof Record
                            && object instanceof Serializable
                            && !object.getClass().getModule().isNamed()
                            && Stream.of(object.getClass().getDeclaredMethods())
                                    .noneMatch(method -> method.getName().equals("readResolve"))
                    ? new PackedRecord(object)
                    : object;
        } catch (ReflectiveOperationException e) {
            throw new IOException("Cannot write " + object.getClass(), e);
        }
    }

    private Object readResolve() throws java.io.InvalidObjectException {
        try {
            Constructor<?> constructor = type.getDeclaredConstructor(types);
            constructor.setAccessible(true);
            return constructor.newInstance(values);
        } catch (ReflectiveOperationException e) {
            throw new java.io.InvalidObjectException(
                    "Cannot read " + type + ": " + Objects.requireNonNullElse(e.getCause(), e));
        }
    }
}
