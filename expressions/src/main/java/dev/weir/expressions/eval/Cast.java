package dev.weir.expressions.eval;

import dev.weir.api.BadRecordException;
import dev.weir.api.schema.Type;
import dev.weir.values.batch.FlatVector;
import dev.weir.values.batch.Selection;
import dev.weir.values.batch.Vector;
import dev.weir.values.convert.Casts;
import dev.weir.values.convert.Moments;
import java.time.ZoneId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * {@code cast}, or {@code try_cast} if lenient.
 *
 * @param field the field that the operand reads, for the message, or else empty
 */
public record Cast(Type type, boolean lenient, String field, ZoneId zone) implements Operation {
    @Override
    public boolean canFail(List<Node> operands) {
        Type from = operands.get(0).type();
        boolean isWidening = (from.is(Type.Kind.INT) && type.is(Type.Kind.LONG))
                || (from.is(Type.Kind.DATE) && type.is(Type.Kind.TIMESTAMP))
                || (from.isExact() && from.scale() >= 0 && type.is(Type.Kind.DOUBLE));
        return !lenient && !isWidening && !type.is(Type.Kind.STRING);
    }

    @Override
    public @Nullable Object apply(@Nullable Object[] arguments) {
        try {
            return Casts.ROUNDING.cast(arguments[0], type, zone);
        } catch (BadRecordException e) {
            if (lenient) {
                return null;
            }
            throw field.isEmpty() ? e : e.inField(field);
        }
    }

    @Override
    public @Nullable Vector applyToAll(Vector[] arguments, Selection rows, int size) {
        return Vectors.flat(arguments[0], rows, size) instanceof FlatVector flat
                ? CastLoops.cast(flat, type, zone, rows, size)
                : null;
    }

    /** Gives a date or a timestamp as an instant, and any other value as it is. */
    public record Placed(ZoneId zone) implements Operation {
        @Override
        public Type type() {
            return Type.ANY;
        }

        @Override
        public @Nullable Object apply(@Nullable Object[] arguments) {
            Object value = arguments[0];
            return value != null && Moments.isMoment(value) ? Moments.instant(value, zone) : value;
        }
    }

    /**
     * Returns a node that converts the operand's values to a wider type, which {@link Type#common} gave. It is the operand itself if the
     * values need no conversion.
     */
    public static Node widen(Node operand, Type from, Type to, ZoneId zone) {
        boolean same = from.equals(to) || from.is(Type.Kind.NULL) || to.is(Type.Kind.ANY) || to.isExact();
        return same ? operand : new Call(new Cast(to, false, "", zone), List.of(operand));
    }
}
