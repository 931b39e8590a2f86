package dev.weir.transforms.group;

import dev.weir.api.plugin.Expression;
import dev.weir.api.plugin.StageContext;
import dev.weir.api.schema.Type;
import dev.weir.expressions.bind.AggregateNames;
import dev.weir.expressions.bind.Binder;
import dev.weir.expressions.bind.Scope;
import dev.weir.expressions.bind.Typed;
import dev.weir.expressions.eval.Need;
import dev.weir.expressions.eval.Node;
import dev.weir.expressions.eval.Nodes;
import dev.weir.expressions.syntax.Syntax;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Binds calls of aggregate functions. Each call becomes an expression over the results of one or more {@link Measure}s.
 *
 * @param records the scope in which the arguments are bound
 * @param condition selects the records to aggregate, or is null for all records
 * @param inFrame whether the aggregates are computed over a window frame, whose rows have an order
 */
public record Aggregates(Scope records, @Nullable Node condition, boolean inFrame, Slots slots, StageContext context) {

    private static final Set<String> OF_PAIRS = Set.of("corr", "covar_samp", "covar_pop", "min_by", "max_by");
    private static final Set<String> COLLECTING = Set.of("array_agg", "collect_list", "collect_set", "string_agg");
    private static final Set<String> TAKING_DISTINCT = Set.of(
            "count",
            "sum",
            "avg",
            "min",
            "max",
            "bool_and",
            "bool_or",
            "any_value",
            "approx_count_distinct",
            "array_agg",
            "collect_list",
            "collect_set",
            "string_agg");

    /** Gives the slot in which a measure's result will be. */
    public interface Slots {
        int of(Measure measure, Type type);
    }

    /** Binds a call, or returns empty if the function is not an aggregate. The caller must handle any {@code over} clause. */
    public Optional<Typed> bind(Syntax.Call call, Expression expression) {
        if (!AggregateNames.isAggregate(call.name())) {
            return Optional.empty();
        }
        Binder binder = new Binder(expression, records, context);
        String name = AggregateNames.canonical(call.name());
        Optional<String> misuse = misuse(name, call);
        if (misuse.isPresent()) {
            context.error(binder.locate(call), misuse.get());
            return Optional.of(Typed.NULL);
        }
        List<Node> conditions = new ArrayList<>(condition == null ? List.of() : List.of(condition));
        if (call.clauses().filter() != null) {
            conditions.add(binder.bind(call.clauses().filter(), Need.BOOLEAN).node());
        }
        AggregateCall bound =
                new AggregateCall(this, name, call, binder, conditions.isEmpty() ? null : Nodes.and(conditions));
        return Optional.of(COLLECTING.contains(name) ? bound.collection() : bound.value());
    }

    private static Optional<String> misuse(String name, Syntax.Call call) {
        Syntax.Clauses clauses = call.clauses();
        int count = call.arguments().size();
        int ordered = clauses.orderBy().size();
        boolean isPercentile = name.startsWith("percentile");
        if (isPercentile && (count + ordered != 2 || count == 0)) {
            return Optional.of(
                    "calls " + call.name() + " wrongly. Write " + name + "(0.25) within group (order by x).");
        }
        boolean fits = isPercentile
                || count == (OF_PAIRS.contains(name) ? 2 : 1)
                || (name.equals("string_agg") && count == 2)
                || (count == 0
                        && ((name.equals("count") && !clauses.distinct()) || (name.equals("mode") && ordered == 1)));
        if (name.equals("count") && clauses.distinct() && count > 1) {
            return Optional.of(
                    "counts the different values of several expressions. Write count(*) over a subquery that selects them with distinct.");
        } else if (!fits) {
            return Optional.of("calls " + call.name() + " with " + count + " arguments. It takes "
                    + (OF_PAIRS.contains(name)
                            ? "two."
                            : name.equals("string_agg") ? "a value and a separator." : "one."));
        } else if (clauses.distinct() && !TAKING_DISTINCT.contains(name)) {
            return Optional.of("cannot use distinct in " + call.name() + ". Put a distinct stage before this one.");
        } else if (ordered > 0
                && !isPercentile
                && !COLLECTING.contains(name)
                && !(name.equals("mode")
                        && count == 0
                        && !clauses.orderBy().get(0).descending())) {
            return Optional.of("cannot use this order by in " + call.name()
                    + ". For the value that comes first in an order, use min_by or max_by.");
        }
        return clauses.ignoresNulls()
                ? Optional.of("cannot use ignore nulls in " + call.name() + ". Add filter (where x is not null).")
                : Optional.empty();
    }
}
