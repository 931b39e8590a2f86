package dev.weir.expressions.eval;

import dev.weir.api.BadRecordException;
import dev.weir.api.schema.Type;
import dev.weir.api.value.Text;
import dev.weir.values.batch.FlatVector;
import dev.weir.values.batch.Selection;
import dev.weir.values.batch.Vector;
import dev.weir.values.convert.Casts;
import dev.weir.values.convert.Moments;
import dev.weir.values.convert.Values;
import java.time.ZoneOffset;
import org.jspecify.annotations.Nullable;

/** What an operator or a function asks of an operand. */
public enum Need {
    ANY("any value"),
    BOOLEAN("a condition"),
    NUMBER("a number"),
    INTEGER("a whole number"),
    TEXT("text"),
    MOMENT("a date or a timestamp"),
    CLOCK("a date, a time or a timestamp"),
    ARRAY("an array"),
    MAP("a map or a record");

    private final String words;

    Need(String words) {
        this.words = words;
    }

    public String words() {
        return words;
    }

    /** Returns whether every value of the type meets this need without a check or a conversion. */
    public boolean isMetBy(Type type) {
        return type.is(Type.Kind.NULL)
                || switch (this) {
                    case ANY -> true;
                    case BOOLEAN -> type.is(Type.Kind.BOOLEAN);
                    case NUMBER -> type.isNumber();
                    case INTEGER -> type.is(Type.Kind.INT) || type.is(Type.Kind.LONG);
                    case TEXT -> type.is(Type.Kind.STRING);
                    case MOMENT -> type.isMoment();
                    case CLOCK -> type.isMoment() || type.is(Type.Kind.TIME);
                    case ARRAY -> type.is(Type.Kind.ARRAY);
                    case MAP -> type.is(Type.Kind.MAP) || type.is(Type.Kind.RECORD);
                };
    }

    /** Returns whether values of the type may meet this need, which {@link Check} then decides for each value. */
    public boolean mayBeMetBy(Type type) {
        return type.is(Type.Kind.ANY)
                || (this == INTEGER && type.isNumber())
                || (isTemporal() && type.is(Type.Kind.STRING));
    }

    private boolean isTemporal() {
        return this == MOMENT || this == CLOCK;
    }

    /** Checks at run time that a value meets a need. Text in ISO 8601 is accepted as a date or a time, because JSON has no such types. */
    public record Check(Need need, String field) implements Operation {
        @Override
        public Type type() {
            return need == INTEGER ? Type.LONG : need == TEXT ? Type.STRING : Type.ANY;
        }

        @Override
        public @Nullable Vector applyToAll(Vector[] arguments, Selection rows, int size) {
            return arguments[0] instanceof FlatVector flat && need.isMetBy(Vectors.typeOf(flat)) ? flat : null;
        }

        @Override
        public @Nullable Object apply(@Nullable Object[] arguments) {
            Object value = arguments[0];
            if (value == null || need.isMetBy(Values.typeOf(value))) {
                return value;
            }
            Object converted = convert(value);
            if (converted == null) {
                BadRecordException fault =
                        new BadRecordException("type", Values.describe(value) + " is not " + need.words);
                throw field.isEmpty() ? fault : fault.inField(field);
            }
            return converted;
        }

        private @Nullable Object convert(Object value) {
            if (need == INTEGER && value instanceof Number) {
                return Casts.EXACT.cast(value, Type.LONG, ZoneOffset.UTC);
            } else if (need.isTemporal() && value instanceof Text text) {
                int end = text.offset() + text.length();
                Object moment = Moments.moment(text.bytes(), text.offset(), end);
                return moment == null && need == CLOCK ? Moments.time(text.bytes(), text.offset(), end) : moment;
            }
            return null;
        }
    }
}
