package dev.weir.connectors.hadoop;

import dev.weir.api.UserException;
import dev.weir.api.event.Event;
import dev.weir.api.event.FieldRef;
import dev.weir.api.schema.Type;
import dev.weir.api.value.Text;
import dev.weir.connectors.typed.Stored;
import dev.weir.values.convert.JavaValues;
import dev.weir.values.convert.Numbers;
import dev.weir.values.convert.TextWriter;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.hadoop.io.ArrayWritable;
import org.apache.hadoop.io.BooleanWritable;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.io.DoubleWritable;
import org.apache.hadoop.io.FloatWritable;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.io.Writable;
import org.jspecify.annotations.Nullable;

/** Converts between Hadoop's keys and values and Weir's. */
final class Writables {
    private Writables() {}

    /** Converts a Hadoop key or value to a Weir value. The result is a copy, since record readers reuse their objects. */
    static @Nullable Object toValue(@Nullable Object given) {
        if (given == null || given instanceof NullWritable) {
            return null;
        } else if (given instanceof org.apache.hadoop.io.Text text) {
            return Stored.text(text.copyBytes(), 0, text.getLength());
        } else if (given instanceof BytesWritable bytes) {
            return bytes.copyBytes();
        } else if (given instanceof ArrayWritable array) {
            return Stream.of(array.get()).map(Writables::toValue).toList();
        } else if (given instanceof Map<?, ?> map) {
            Map<String, @Nullable Object> members = new TreeMap<>();
            map.forEach((key, member) -> Stored.put(members, toValue(key), toValue(member)));
            return members;
        } else if (given instanceof Number || given instanceof Boolean || given instanceof CharSequence) {
            return JavaValues.fromJava(given);
        }
        try {
            // The writables of numbers and booleans have no common interface, but each has a get() method.
            return given.getClass().getPackage().equals(Writable.class.getPackage())
                    ? toValue(given.getClass().getMethod("get").invoke(given))
                    : asText(given);
        } catch (ReflectiveOperationException e) {
            return asText(given);
        }
    }

    private static Text asText(Object given) {
        String text = given.toString();
        if (text.equals(given.getClass().getName() + "@" + Integer.toHexString(given.hashCode()))) {
            throw new UserException(
                    "a " + given.getClass().getName() + " has no text, and is no kind of value that Weir knows.");
        }
        return Text.of(text);
    }

    static Class<? extends Writable> classOf(Type type) {
        return switch (type.kind()) {
            case NULL -> NullWritable.class;
            case BOOLEAN -> BooleanWritable.class;
            case INT -> IntWritable.class;
            case LONG -> LongWritable.class;
            case FLOAT -> FloatWritable.class;
            case DOUBLE -> DoubleWritable.class;
            case BYTES -> BytesWritable.class;
            default -> org.apache.hadoop.io.Text.class;
        };
    }

    /** Returns a field's value as the writable for its type. A type with no writable of its own is written as text. */
    static Writable of(FieldRef field, Event event) {
        Object value = field.get(event);
        if (value == null && !field.type().is(Type.Kind.NULL)) {
            throw new UserException("\"" + field.path()
                    + "\" is null, which Hadoop's keys and values cannot be. Put a `fill-missing` stage first.");
        } else if (value == null) {
            return NullWritable.get();
        }
        return switch (field.type().kind()) {
            case BOOLEAN -> new BooleanWritable((Boolean) value);
            case INT -> new IntWritable(Math.toIntExact((Long) value));
            case LONG -> new LongWritable((Long) value);
            case FLOAT -> new FloatWritable((Float) value);
            case DOUBLE -> new DoubleWritable(Numbers.toDouble((Number) value));
            case BYTES -> new BytesWritable((byte[]) value);
            default ->
                new org.apache.hadoop.io.Text(TextWriter.toText(value).compact().bytes());
        };
    }
}
