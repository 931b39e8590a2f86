package dev.weir.transforms.group;

import static java.util.Objects.requireNonNull;

import dev.weir.api.plugin.Expression;
import dev.weir.api.plugin.StageContext;
import dev.weir.api.schema.Type;
import dev.weir.expressions.bind.AggregateNames;
import dev.weir.expressions.bind.Binder;
import dev.weir.expressions.bind.Scope;
import dev.weir.expressions.bind.TypeRules;
import dev.weir.expressions.bind.Typed;
import dev.weir.expressions.eval.Call;
import dev.weir.expressions.eval.Logic;
import dev.weir.expressions.eval.Need;
import dev.weir.expressions.eval.Node;
import dev.weir.expressions.eval.Nodes;
import dev.weir.expressions.eval.Operation;
import dev.weir.expressions.function.Signature;
import dev.weir.expressions.syntax.Syntax;
import dev.weir.expressions.syntax.WindowSyntax;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Binds calls of window functions, and of aggregates over a frame. Each becomes an expression over {@link WindowColumn}s.
 *
 * @param records the scope of their arguments
 */
public record WindowCalls(Scope records, Slots slots, StageContext context) {

    private static final int MAX_STEPS = 1000;

    /** The greatest offset allowed. It exceeds the size of any group, yet can be added to a position without overflow. */
    private static final long FARTHEST = 1L << 60;

    /** Gives the slot in which a column's values will be. */
    public interface Slots {
        int of(WindowColumn column, Type type);
    }

    /**
     * Binds a frame.
     *
     * @param order the window's sort keys
     */
    public Frame frame(WindowSyntax.Frame frame, List<Syntax.SortKey> order, Expression expression) {
        Binder binder = new Binder(expression, records, context);
        return new Frame(
                edge(frame.start(), frame.unit(), order, binder), edge(frame.end(), frame.unit(), order, binder));
    }

    private Frame.Edge edge(
            WindowSyntax.Bound bound, WindowSyntax.Unit unit, List<Syntax.SortKey> order, Binder binder) {
        Syntax offset = bound.offset();
        if (offset == null && bound.side() != WindowSyntax.Side.CURRENT_ROW) {
            return new Frame.Unbounded();
        } else if (offset != null && unit == WindowSyntax.Unit.RANGE) {
            return range(offset, bound.side() == WindowSyntax.Side.PRECEDING, order, binder);
        }
        long count = offset == null
                ? 0
                : whole(offset, 0, FARTHEST, "a fixed whole number, 0 or more, as the offset of a frame", binder);
        long signed = bound.side() == WindowSyntax.Side.PRECEDING ? -count : count;
        return unit == WindowSyntax.Unit.ROWS ? new Frame.Rows(signed) : new Frame.Groups(signed);
    }

    private Frame.Edge range(Syntax offset, boolean precedes, List<Syntax.SortKey> order, Binder binder) {
        boolean isFixed = !offset.anyMatch(part -> part instanceof Syntax.Reference || part instanceof Syntax.Subquery);
        boolean isInterval = offset instanceof Syntax.Call call && call.name().equals("interval");
        Object amount =
                binder.constant(isInterval ? offset.parts().get(0) : offset).orElse("-");
        if (order.size() != 1 || !isFixed || amount.toString().contains("-")) {
            context.error(
                    binder.locate(offset),
                    "needs one value to order by, and a fixed offset that is not negative, for a range with an offset.");
            return new Frame.Unbounded();
        }
        Syntax.SortKey key = order.get(0);
        Syntax limit =
                new Syntax.Call(precedes == key.descending() ? "+" : "-", List.of(key.value(), offset), offset.span());
        List<Node> pair = new TypeRules(context)
                .comparable(
                        List.of(
                                binder.bind(key.value(), isInterval ? Need.MOMENT : Need.ANY),
                                binder.bind(limit, Need.ANY)),
                        binder.locate(offset));
        return new Frame.Range(pair.get(0), pair.get(1), key.descending(), key.nullsFirst());
    }

    private long whole(Syntax syntax, long least, long most, String wanted, Binder binder) {
        if (binder.constant(syntax).orElse("") instanceof Long number && number >= least && number <= most) {
            return number;
        }
        context.error(binder.locate(syntax), "needs " + wanted + ".");
        return least;
    }

    /**
     * Binds a call, or returns empty if the function is neither a window function nor an aggregate.
     *
     * @param frame the call's frame. Null means the records so far, and then {@code array_agg} sorts its values
     */
    public Optional<Typed> bind(Syntax.Call call, @Nullable Frame frame, Expression expression) {
        Frame seen = frame == null ? Frame.SO_FAR : frame;
        if (!AggregateNames.isWindowFunction(call.name())) {
            boolean inFrame = frame != null || !call.name().equals("array_agg");
            return new Aggregates(
                            records, null, inFrame, (measure, type) -> slots.of(over(measure, seen), type), context)
                    .bind(call, expression);
        }
        Binder binder = new Binder(expression, records, context);
        String parameters = switch (call.name()) {
            case "lag", "lead" -> "value, steps?, default?";
            case "first_value", "last_value" -> "value";
            case "nth_value" -> "value, position";
            case "ntile" -> "count";
            default -> "";
        };
        Syntax.Clauses clauses = call.clauses();
        if (clauses.distinct()
                || clauses.filter() != null
                || !clauses.orderBy().isEmpty()
                || !new Signature(parameters, Type.ANY, "")
                        .accepts(call.arguments().size())) {
            context.error(binder.locate(call), "calls " + call.name() + " wrongly. It takes (" + parameters + ").");
            return Optional.of(Typed.NULL);
        }
        return Optional.of(
                switch (call.name()) {
                    case "lag", "lead" -> neighbour(call, binder);
                    case "first_value", "last_value", "nth_value" -> nth(call, seen, binder);
                    case "ntile" ->
                        share(
                                call.name(),
                                WindowColumn.Place.ROW_NUMBER,
                                whole(
                                        call.arguments().get(0),
                                        1,
                                        FARTHEST,
                                        "a fixed whole number, 1 or more, in ntile",
                                        binder));
                    case "percent_rank" -> share(call.name(), WindowColumn.Place.RANK, 0);
                    case "cume_dist" -> share(call.name(), WindowColumn.Place.LAST_PEER, 0);
                    default ->
                        new Typed(column(WindowColumn.Place.valueOf(call.name().toUpperCase(Locale.ROOT)), Type.LONG));
                });
    }

    private static WindowColumn over(Measure measure, Frame frame) {
        if (frame.equals(Frame.SO_FAR)) {
            return new WindowColumn.Running(measure);
        }
        Node counted = measure.filter() == null
                ? measure.argument()
                : Nodes.choose(measure.filter(), measure.argument(), Nodes.NULL);
        return new WindowColumn.Framed(new Measure(measure.kind(), counted, null, measure.detail()), frame);
    }

    private Node column(WindowColumn column, Type type) {
        return new Node.Slot(slots.of(column, type), type);
    }

    private Typed share(String function, WindowColumn.Place place, long tiles) {
        return new Typed(new Call(
                new Share(function, tiles),
                List.of(column(place, Type.LONG), column(WindowColumn.Place.GROUP_SIZE, Type.LONG))));
    }

    /** Computes {@code ntile}, {@code percent_rank} or {@code cume_dist} from a record's position and the size of its group. */
    private record Share(String function, long tiles) implements Operation {

        @Override
        public Type type() {
            return tiles > 0 ? Type.LONG : Type.DOUBLE;
        }

        @Override
        public boolean canFail(List<Node> operands) {
            return false;
        }

        @Override
        public Object apply(@Nullable Object[] arguments) {
            long place = (Long) requireNonNull(arguments[0]);
            long size = (Long) requireNonNull(arguments[1]);
            if (tiles == 0) {
                return function.equals("cume_dist") ? (double) place / size : (place - 1.0) / Math.max(1, size - 1);
            }
            // The first tiles have one record more than the others.
            long each = size / tiles;
            long inLarger = size % tiles * (each + 1);
            return place <= inLarger ? (place - 1) / (each + 1) + 1 : size % tiles + (place - 1 - inLarger) / each + 1;
        }
    }

    private Typed nth(Syntax.Call call, Frame frame, Binder binder) {
        Typed value = binder.bind(call.arguments().get(0), Need.ANY);
        long number = switch (call.name()) {
            case "first_value" -> 1;
            case "last_value" -> -1;
            default ->
                whole(
                        call.arguments().get(1),
                        1,
                        FARTHEST,
                        "a fixed whole number, 1 or more, as the position in nth_value",
                        binder);
        };
        WindowColumn column = call.clauses().ignoresNulls()
                ? present(value.node(), number, frame, call, binder)
                : new WindowColumn.Nth(value.node(), number, frame);
        return new Typed(column(column, value.type()), value.field().named(""));
    }

    /** The first or the last value of a frame that is not null. */
    private WindowColumn present(Node value, long number, Frame frame, Syntax.Call call, Binder binder) {
        if (Math.abs(number) != 1) {
            context.error(
                    binder.locate(call),
                    "can use ignore nulls in " + call.name() + " only for the nearest value, with 1.");
        }
        return over(new Measure(number > 0 ? Measure.Kind.ANY : Measure.Kind.LAST, value, null), frame);
    }

    private Typed neighbour(Syntax.Call call, Binder binder) {
        List<Syntax> given = call.arguments();
        long count = given.size() < 2
                ? 1
                : whole(
                        given.get(1),
                        0,
                        MAX_STEPS,
                        "a whole number from 0 to " + MAX_STEPS + " as the steps of " + call.name(),
                        binder);
        int steps = (int) (call.name().equals("lag") ? -count : count);
        Typed first = binder.bind(given.get(0), Need.ANY);
        List<Typed> values = given.size() < 3
                ? List.of(first, Typed.NULL)
                : new TypeRules(context)
                        .unify(List.of(first, binder.bind(given.get(2), Need.ANY)), "mix", binder.locate(call));
        Typed value = values.get(0);
        if (!call.clauses().ignoresNulls()) {
            return new Typed(
                    column(
                            new WindowColumn.Neighbour(
                                    value.node(), steps, values.get(1).node()),
                            value.type()),
                    value.field().named(""));
        }
        Frame beyond = steps < 0
                ? new Frame(new Frame.Unbounded(), new Frame.Rows(-1))
                : new Frame(new Frame.Rows(1), new Frame.Unbounded());
        Node nearest = column(present(value.node(), steps, beyond, call, binder), value.type());
        return new Typed(
                new Logic.Coalesce(List.of(nearest, values.get(1).node()), false),
                value.field().named(""));
    }
}
