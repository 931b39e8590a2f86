package dev.weir.transforms.group;

import dev.weir.api.schema.Type;
import dev.weir.api.value.Text;
import dev.weir.expressions.bind.Binder;
import dev.weir.expressions.bind.TypeRules;
import dev.weir.expressions.bind.Typed;
import dev.weir.expressions.eval.Arithmetic;
import dev.weir.expressions.eval.Call;
import dev.weir.expressions.eval.Logic;
import dev.weir.expressions.eval.Need;
import dev.weir.expressions.eval.Node;
import dev.weir.expressions.eval.Nodes;
import dev.weir.expressions.syntax.Syntax;
import dev.weir.values.convert.Numbers;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Binds one call of an aggregate function, whose form {@link Aggregates} has already checked.
 *
 * @param name the canonical name of the function, which differs from the call's if the call uses an alias
 * @param filter the condition that selects the records to aggregate, or null for all records
 */
record AggregateCall(
        Aggregates aggregates,
        String name,
        Syntax.Call call,
        Binder binder,
        @Nullable Node filter) {

    /** Binds an aggregate that does not build an array or a joined text. {@link #collection} binds those that do. */
    Typed value() {
        return switch (name) {
            case "count" ->
                new Typed(count(
                        call.arguments().isEmpty()
                                ? Nodes.TRUE
                                : argument(0, Need.ANY).node()));
            case "count_if" ->
                new Typed(count(new Logic.NullIf(argument(0, Need.BOOLEAN).node(), new Node.Constant(false))));
            case "sum", "avg" -> sum(argument(0, Need.NUMBER));
            case "min", "max" ->
                oneOf(
                        name.equals("min") ? Measure.Kind.MIN : Measure.Kind.MAX,
                        ordered(call.arguments().get(0)),
                        null);
            case "bool_and", "bool_or" ->
                oneOf(name.equals("bool_and") ? Measure.Kind.MIN : Measure.Kind.MAX, argument(0, Need.BOOLEAN), null);
            // any_value takes the minimum, so that its result is the same on every run.
            case "any_value" -> oneOf(Measure.Kind.MIN, argument(0, Need.ANY), null);
            case "mode" ->
                oneOf(
                        Measure.Kind.MODE,
                        binder.bind(
                                call.arguments().isEmpty()
                                        ? call.clauses().orderBy().get(0).value()
                                        : call.arguments().get(0),
                                Need.ANY),
                        null);
            case "median" -> continuous(argument(0, Need.NUMBER), Percentile.MEDIAN);
            case "percentile_cont", "percentile_disc" -> percentile();
            case "min_by", "max_by" -> extremeBy();
            case "approx_count_distinct" ->
                approximateCount(argument(0, Need.ANY).node());
            case "corr", "covar_samp", "covar_pop" -> ofPairs();
            default -> spread(argument(0, Need.NUMBER).node());
        };
    }

    private Typed argument(int position, Need need) {
        return binder.bind(call.arguments().get(position), need);
    }

    /** Binds a value that will be compared for order, and wraps it in an {@code OrderedText} check if its type needs one. */
    private Typed ordered(Syntax syntax) {
        Typed value = binder.bind(syntax, Need.ANY);
        return new TypeRules(aggregates.context())
                .ordered(value, filter, binder.written(syntax), binder.locate(call))
                .map(checked -> new Typed(checked, value.field()))
                .orElse(value);
    }

    private Node measure(Measure.Kind kind, Node argument, @Nullable Serializable detail, Type type) {
        return new Node.Slot(aggregates.slots().of(new Measure(kind, argument, filter, detail), type), type);
    }

    private Typed oneOf(Measure.Kind kind, Typed argument, @Nullable Serializable detail) {
        return Typed.oneOf(measure(kind, argument.node(), detail, argument.type()), argument.type(), List.of(argument));
    }

    private Node count(Node value) {
        return measure(
                call.clauses().distinct() ? Measure.Kind.COUNT_DISTINCT : Measure.Kind.COUNT, value, null, Type.LONG);
    }

    private static Type quotientOf(Type type) {
        return Arithmetic.type('/', type, Type.LONG);
    }

    private Typed sum(Typed argument) {
        Type type = argument.type().isExact()
                ? Type.decimal(Type.MAX_PRECISION, argument.type().scale())
                : quotientOf(argument.type());
        Node sum = measure(
                call.clauses().distinct() ? Measure.Kind.SUM_DISTINCT : Measure.Kind.SUM, argument.node(), null, type);
        return name.equals("sum")
                ? new Typed(Statistics.total(sum), type)
                : new Typed(new Arithmetic('/', sum, count(argument.node())), quotientOf(argument.type()));
    }

    private Typed continuous(Typed argument, Percentile percentile) {
        return new Typed(measure(Measure.Kind.PERCENTILE, argument.node(), percentile, quotientOf(argument.type())));
    }

    private Typed percentile() {
        List<Syntax.SortKey> order = call.clauses().orderBy();
        Syntax given = call.arguments().get(order.isEmpty() ? 1 : 0);
        if (!(binder.constant(given).orElse("") instanceof Number fraction)
                || Numbers.compare(fraction, 0L) < 0
                || Numbers.compare(fraction, 1L) > 0) {
            return problem(given, "needs one fixed number from 0 to 1 as the fraction of " + call.name() + ".");
        }
        Percentile percentile = new Percentile(
                Numbers.toDecimal(fraction),
                name.endsWith("cont"),
                !order.isEmpty() && order.get(0).descending());
        Syntax value = order.isEmpty() ? call.arguments().get(0) : order.get(0).value();
        return percentile.continuous()
                ? continuous(binder.bind(value, Need.NUMBER), percentile)
                : oneOf(Measure.Kind.PERCENTILE, ordered(value), percentile);
    }

    /** Binds {@code min_by} or {@code max_by}. Records in which either argument is null are ignored. */
    private Typed extremeBy() {
        Typed value = argument(0, Need.ANY);
        Node key = ordered(call.arguments().get(1)).node();
        Node packed = Nodes.choose(
                new Logic.IsNull(key),
                Nodes.NULL,
                new Call(new Packed(List.of(false), true), List.of(key, value.node())));
        Node best = measure(name.equals("min_by") ? Measure.Kind.MIN : Measure.Kind.MAX, packed, null, Type.BYTES);
        return Typed.oneOf(new Call(new Packed.Unpacked(value.type()), List.of(best)), value.type(), List.of(value));
    }

    /** Binds {@code approx_count_distinct}. Over a window frame the count is exact, because a window holds its values anyway. */
    private Typed approximateCount(Node value) {
        return new Typed(
                aggregates.inFrame()
                        ? measure(Measure.Kind.COUNT_DISTINCT, value, null, Type.LONG)
                        : Statistics.estimate(
                                measure(Measure.Kind.SKETCH, Statistics.fingerprint(value), null, Type.ANY)));
    }

    private Node exactSum(Node... factors) {
        return measure(Measure.Kind.SUM, Statistics.exactProduct(List.of(factors)), null, Type.ANY);
    }

    private Typed spread(Node x) {
        // The measures are stored in a stream's state in the order in which they are made, so that order must not
        // change.
        Node count = count(x);
        Node sum = exactSum(x);
        return new Typed(Statistics.spread(
                !name.endsWith("pop"), name.startsWith("stddev"), List.of(count, sum, sum, exactSum(x, x))));
    }

    /** Binds {@code corr}, {@code covar_samp} or {@code covar_pop}. Records in which either argument is null are ignored. */
    private Typed ofPairs() {
        Node first = argument(0, Need.NUMBER).node();
        Node second = argument(1, Need.NUMBER).node();
        Node x = Nodes.choose(new Logic.IsNull(second), Nodes.NULL, first);
        Node y = Nodes.choose(new Logic.IsNull(first), Nodes.NULL, second);
        List<Node> sums = new ArrayList<>(List.of(count(x), exactSum(x), exactSum(y), exactSum(first, second)));
        if (!name.equals("corr")) {
            return new Typed(Statistics.spread(name.endsWith("samp"), false, sums));
        }
        sums.addAll(List.of(exactSum(x, x), exactSum(y, y)));
        return new Typed(Statistics.correlation(sums));
    }

    /**
     * Binds an aggregate that builds an array or a joined text. Without an {@code order by} the values are sorted, except that over a
     * window frame they keep the order of the rows, unless they must be distinct.
     */
    Typed collection() {
        Typed value = argument(0, Need.ANY);
        boolean distinct = call.clauses().distinct() || name.equals("collect_set");
        List<Syntax.SortKey> order = call.clauses().orderBy();
        Type array = Type.array(value.type());
        if (name.equals("array_agg") && order.isEmpty() && !aggregates.inFrame()) {
            return new Typed(
                    measure(distinct ? Measure.Kind.ARRAY_DISTINCT : Measure.Kind.ARRAY, value.node(), null, array));
        } else if (distinct
                && order.stream()
                        .anyMatch(key ->
                                !binder.bind(key.value(), Need.ANY).node().equals(value.node()))) {
            return problem(call, "can order the distinct values of " + call.name() + " only by themselves.");
        }
        Text separator = name.equals("string_agg") ? Text.of(",") : null;
        if (call.arguments().size() > 1) {
            if (!(binder.constant(call.arguments().get(1)).orElse(0) instanceof Text given)) {
                return problem(call.arguments().get(1), "needs a fixed text as the separator of " + call.name() + ".");
            }
            separator = given;
        }
        Collected how = new Collected(separator, distinct, aggregates.inFrame() && order.isEmpty() && !distinct);
        Node collected = measure(
                Measure.Kind.COLLECTED, packed(value.node(), order), how, separator == null ? array : Type.STRING);
        // As in Hive, collect_list and collect_set return an empty array when there are no values.
        return name.startsWith("collect")
                ? new Typed(new Logic.Coalesce(List.of(collected, new Node.Constant(List.of())), false), array)
                : new Typed(collected);
    }

    private Node packed(Node value, List<Syntax.SortKey> order) {
        List<Node> operands = new ArrayList<>();
        List<Boolean> descending = new ArrayList<>();
        for (Syntax.SortKey key : order) {
            Node term = ordered(key.value()).node();
            if (key.nullsFirst()) {
                operands.add(Nodes.isNotNull(term));
                descending.add(false);
            }
            operands.add(term);
            descending.add(key.descending());
        }
        if (order.isEmpty()) {
            operands.add(value);
            descending.add(false);
        }
        operands.add(value);
        return new Call(new Packed(descending, !name.equals("array_agg")), operands);
    }

    private Typed problem(Syntax syntax, String message) {
        aggregates.context().error(binder.locate(syntax), message);
        return Typed.NULL;
    }
}
