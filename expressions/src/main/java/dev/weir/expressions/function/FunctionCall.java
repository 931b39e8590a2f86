package dev.weir.expressions.function;

import dev.weir.api.BadRecordException;
import dev.weir.api.schema.Type;
import dev.weir.expressions.eval.Node;
import dev.weir.expressions.eval.Operation;
import dev.weir.values.batch.Selection;
import dev.weir.values.batch.Vector;
import dev.weir.values.convert.Values;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The operation of a {@link ScalarFunction}. It passes nulls on, and words the function's failures. */
public final class FunctionCall implements Operation {
    private static final long serialVersionUID = 1;

    private final ScalarFunction function;
    private final Type type;
    private final ZoneId zone;
    private transient @Nullable Arguments reused;

    public FunctionCall(ScalarFunction function, Type type, ZoneId zone) {
        this.function = function;
        this.type = type;
        this.zone = zone;
    }

    public ScalarFunction function() {
        return function;
    }

    @Override
    public Type type() {
        return type;
    }

    @Override
    public boolean canFail(List<Node> operands) {
        return function.canFail(operands);
    }

    @Override
    public @Nullable Vector applyToAll(Vector[] arguments, Selection rows, int size) {
        return function.applyToAll(arguments, zone, rows, size);
    }

    @Override
    public @Nullable Object apply(@Nullable Object[] values) {
        if (reused == null) {
            reused = new Arguments(zone);
        }
        Arguments arguments = reused;
        arguments.set(values);
        boolean anyNull = false;
        for (Object value : values) {
            anyNull |= value == null;
        }
        try {
            return anyNull && !function.takesNulls() ? null : function.apply(arguments);
        } catch (IllegalArgumentException | DateTimeException | ArithmeticException e) {
            String shown = IntStream.range(0, values.length)
                    .mapToObj(i -> Values.describe(arguments.nullable(i)))
                    .collect(Collectors.joining(", "));
            throw new BadRecordException(
                    "function",
                    function.name().toLowerCase(Locale.ROOT) + "(" + shown + ") has no value: "
                            + (e instanceof DateTimeException ? "that makes no date or time" : e.getMessage()));
        }
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof FunctionCall call && function.equals(call.function) && type.equals(call.type);
    }

    @Override
    public int hashCode() {
        return function.name().hashCode();
    }
}
