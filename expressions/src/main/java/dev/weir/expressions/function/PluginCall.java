package dev.weir.expressions.function;

import dev.weir.api.BadRecordException;
import dev.weir.api.plugin.FunctionPlugin;
import dev.weir.api.schema.Type;
import dev.weir.expressions.eval.Operation;
import dev.weir.values.convert.Casts;
import dev.weir.values.convert.JavaValues;
import dev.weir.values.convert.Values;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The operation of a function from a plugin's jar. It converts the arguments and the result to the types that the function declares. */
public record PluginCall(FunctionPlugin function, ZoneId zone) implements Operation {

    /** Returns the function's parameter types for a message, such as "string, long". */
    public static String parametersOf(FunctionPlugin function) {
        return function.parameters().stream().map(Type::toString).collect(Collectors.joining(", "));
    }

    @Override
    public Type type() {
        return function.result();
    }

    @Override
    public @Nullable Object apply(@Nullable Object[] values) {
        List<Object> arguments = new ArrayList<>();
        for (Type type : function.parameters()) {
            Casts casts = type.is(Type.Kind.DOUBLE) || type.is(Type.Kind.FLOAT) ? Casts.ROUNDING : Casts.EXACT;
            Object argument = JavaValues.toJava(casts.cast(values[arguments.size()], type, zone), Object.class);
            if (argument == null) {
                return null;
            }
            arguments.add(argument);
        }
        try {
            return Casts.EXACT.cast(JavaValues.fromJava(function.apply(arguments)), type(), zone);
        } catch (IllegalArgumentException e) {
            String shown = Stream.of(values).map(Values::describe).collect(Collectors.joining(", "));
            throw new BadRecordException(
                    "function", function.name() + "(" + shown + ") has no value: " + e.getMessage());
        }
    }
}
