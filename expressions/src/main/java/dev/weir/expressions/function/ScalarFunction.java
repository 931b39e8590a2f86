package dev.weir.expressions.function;

import dev.weir.api.schema.Type;
import dev.weir.expressions.eval.Node;
import dev.weir.values.batch.Selection;
import dev.weir.values.batch.Vector;
import java.io.Serializable;
import java.time.ZoneId;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A function of one record's values. */
public interface ScalarFunction extends Serializable {
    /** Returns the function's name in upper case, which is the name of its enum constant. */
    String name();

    Signature signature();

    /**
     * Computes the result from arguments that meet the signature.
     *
     * @throws IllegalArgumentException with a message for the user, to reject the record
     */
    @Nullable
    Object apply(Arguments arguments);

    /** See {@link dev.weir.expressions.eval.Operation#applyToAll}. Only functions that are arithmetic have such loops. */
    default @Nullable Vector applyToAll(Vector[] arguments, ZoneId zone, Selection rows, int size) {
        return null;
    }

    /** Returns whether the function could reject a record for some values of these operands. */
    default boolean canFail(List<Node> operands) {
        return true;
    }

    /** Whether an operand is left out, or is a constant whole number that is not negative. */
    static boolean isNotNegative(List<Node> operands, int position) {
        return position >= operands.size()
                || (operands.get(position) instanceof Node.Constant constant
                        && constant.value() instanceof Long whole
                        && whole >= 0);
    }

    default Type type(List<Type> arguments) {
        return signature().result();
    }

    /** Whether the function sees null arguments. Otherwise any null makes the result null. */
    default boolean takesNulls() {
        return false;
    }

    /**
     * Checks an argument that is known when the stage is planned.
     *
     * @throws IllegalArgumentException if no record could pass
     */
    default void check(int position, Object constant) {}

    /** Every function, by the name that users call it. */
    static Map<String, ScalarFunction> all() {
        Map<String, ScalarFunction> all = new LinkedHashMap<>();
        for (ScalarFunction[] family : List.<ScalarFunction[]>of(
                TextFunction.values(),
                PatternFunction.values(),
                NumberFunction.values(),
                TimeFunction.values(),
                DataFunction.values(),
                ArrayFunction.values(),
                UrlFunction.values())) {
            for (ScalarFunction function : family) {
                all.put(function.name().toLowerCase(Locale.ROOT), function);
            }
        }
        return all;
    }
}
