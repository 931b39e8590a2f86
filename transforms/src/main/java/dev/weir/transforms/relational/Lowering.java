package dev.weir.transforms.relational;

import static java.util.Objects.requireNonNull;

import dev.weir.api.UserException;
import dev.weir.api.plugin.Location;
import dev.weir.api.plugin.StageContext;
import dev.weir.api.plugin.StagePlan;
import dev.weir.api.plugin.Steps;
import dev.weir.api.schema.Schema;
import dev.weir.expressions.eval.Comparison;
import dev.weir.expressions.eval.Node;
import dev.weir.expressions.eval.Nodes;
import dev.weir.expressions.eval.OrderedText;
import dev.weir.transforms.group.GroupBy;
import dev.weir.transforms.group.Measure;
import dev.weir.transforms.group.Window;
import dev.weir.transforms.group.WindowColumn;
import dev.weir.transforms.order.Dedup;
import dev.weir.transforms.order.Limit;
import dev.weir.transforms.order.Ordering;
import dev.weir.transforms.order.RowOrder;
import dev.weir.transforms.order.Sort;
import dev.weir.transforms.record.Expand;
import dev.weir.transforms.record.Explode;
import dev.weir.transforms.record.Filter;
import dev.weir.transforms.record.Select;
import dev.weir.transforms.record.Union;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Plans a relation, and turns it into the steps of a stage. The steps are those that the other stage types are made of. */
public final class Lowering {

    public static final int MAX_STEPS = 1000;

    /** With fewer rows than this, splitting a window or an aggregate into several steps saves less than one more job costs. */
    private static final double LEAST_ROWS_TO_SPLIT = 200_000;

    private final StageContext context;
    private final ColumnPool pool;
    private final Estimates estimates;
    private final Location location;
    private final List<Steps.Part> parts = new ArrayList<>();
    private final IdentityHashMap<Relation, Lowered> done = new IdentityHashMap<>();

    private Lowering(StageContext context, ColumnPool pool, Estimates estimates, Location location) {
        this.location = location;
        this.pool = pool;
        this.context = context;
        this.estimates = estimates;
    }

    /**
     * Optimizes a relation, and returns the steps that compute it.
     *
     * @param columns the relation's columns that fill the schema's fields, in order
     * @param location where the relation is written, for the messages of steps that the planner adds
     * @throws UserException if the plan would have more than {@link #MAX_STEPS} steps
     */
    public static List<Steps.Part> plan(
            Relation root,
            List<Column> columns,
            Schema schema,
            ColumnPool pool,
            Location location,
            StageContext context) {
        Estimates estimates = new Estimates(context);
        Relation planned = KeyFilters.apply(
                Pruning.apply(Pushdown.apply(Decorrelation.apply(root, pool, context), estimates), columns), estimates);
        Lowering lowering = new Lowering(context, pool, estimates, location);
        Lowered input = lowering.lower(planned);
        lowering.add("result", Select.step(input.schema(), schema, input.place(nodesOf(columns))), planned, input);
        return List.copyOf(lowering.parts);
    }

    private static List<Node> nodesOf(List<Column> columns) {
        return columns.stream().map(Column::node).toList();
    }

    /** Adds a step and returns its output, in which the columns have the same slots as in the first of {@code inputs}. */
    private Lowered add(String label, StagePlan plan, Relation relation, Lowered... inputs) {
        if (parts.size() == MAX_STEPS) {
            throw new UserException(
                    "would take more than the limit of " + MAX_STEPS + " steps. Split the query over several stages.");
        }
        parts.add(
                new Steps.Part(label, plan, Stream.of(inputs).map(Lowered::feed).toList(), estimates.bytes(relation)));
        return inputs[0].from(new Steps.EarlierStep(parts.size() - 1), plan.schema());
    }

    private Lowered lower(Relation relation) {
        if (!done.containsKey(relation)) {
            List<Lowered> inputs = new ArrayList<>();
            Optional<Lowered> quicker = quickerSteps(relation);
            for (Relation input : quicker.isPresent() ? List.<Relation>of() : relation.inputs()) {
                inputs.add(lower(input));
            }
            done.put(relation, quicker.orElseGet(() -> inputs.isEmpty() ? leaf(relation) : step(relation, inputs)));
        }
        return requireNonNull(done.get(relation));
    }

    /** Lowers a relation to cheaper steps than the usual ones, if a rewrite applies. Otherwise it adds nothing and returns empty. */
    private Optional<Lowered> quickerSteps(Relation relation) {
        if (relation instanceof Relation.Filter filter) {
            return firstOfEach(filter);
        } else if (relation instanceof Relation.Windowed window && isLarge(window.input())) {
            return WindowTotals.rewrite(window, pool, location).map(this::lower);
        } else if (relation instanceof Relation.Aggregate aggregate && isLarge(aggregate.input())) {
            return DistinctCounts.rewrite(aggregate, pool).map(this::lower);
        }
        return Optional.empty();
    }

    private boolean isLarge(Relation relation) {
        return !estimates.hasStream() && estimates.rows(relation) >= LEAST_ROWS_TO_SPLIT;
    }

    private Lowered leaf(Relation relation) {
        if (relation instanceof Relation.Scan scan) {
            return Lowered.of(
                    new Steps.StageInput(scan.input()), context.inputs().get(scan.input()), scan.columns());
        } else if (relation instanceof Relation.Reference use) {
            Lowered shared = lower(use.definition());
            Map<Integer, Integer> slots = new HashMap<>();
            for (int i = 0; i < use.from().size(); i++) {
                slots.put(
                        use.columns().get(i).id(),
                        shared.slotOf(use.from().get(i).id()));
            }
            return new Lowered(shared.feed(), shared.schema(), slots);
        }
        return new Lowered(new Steps.OneRecord(), Schema.EMPTY, Map.of());
    }

    private Lowered step(Relation relation, List<Lowered> inputs) {
        Lowered input = inputs.get(0);
        if (relation instanceof Relation.Filter filter) {
            return filter(filter.conditions(), filter, input);
        } else if (relation instanceof Relation.Extend extend) {
            return extend(extend.added(), extend.values(), extend, input);
        } else if (relation instanceof Relation.Project project) {
            return project(project.columns(), input.cleared().adding(project.columns()), project, input);
        } else if (relation instanceof Relation.Repeat repeat) {
            Lowered output = input.adding(repeat.added());
            Expand expand = new Expand(
                    output.schema(),
                    IntStream.range(0, input.schema().size()).toArray(),
                    repeat.rows().stream().map(input::place).toList(),
                    false);
            return add("repeat", expand.step(input.schema()), repeat, output);
        } else if (relation instanceof Relation.Unnest unnest) {
            Lowered output = input.adding(List.of(unnest.element()));
            return add(
                    "unnest",
                    Explode.step(input.schema(), output.schema(), input.place(unnest.array()), unnest.outer()),
                    unnest,
                    output);
        } else if (relation instanceof Relation.Joined join) {
            Lowered pairs = input.beside(inputs.get(1));
            StagePlan plan = new JoinLowering(join, input, inputs.get(1), pairs).plan(estimates, context);
            return add(JoinLowering.label(join), plan, join, join.kind().pairs() ? pairs : input, inputs.get(1));
        } else if (relation instanceof Relation.Aggregate aggregate) {
            return aggregate(aggregate, input);
        } else if (relation instanceof Relation.Windowed window) {
            Lowered output = input.adding(window.results());
            List<WindowColumn> functions = window.functions().stream()
                    .map(function -> function.withNodes(input::place))
                    .toList();
            return add(
                    "window",
                    Window.step(
                            window.keys().stream().map(input::field).toList(),
                            order(window.order(), input),
                            functions,
                            output.schema()),
                    window,
                    output);
        } else if (relation instanceof Relation.Sorted sorted) {
            return add("sort", Sort.step(order(sorted.order(), input), context), sorted, input);
        } else if (relation instanceof Relation.Limited limit) {
            Lowered head = limit.to() == Long.MAX_VALUE
                    ? input
                    : add("limit", Limit.step(input.schema(), limit.to()), limit, input);
            return limit.from() == 0 ? head : add("offset", Limit.skipping(input.schema(), limit.from()), limit, head);
        }
        return union((Relation.United) relation, inputs);
    }

    private Lowered filter(List<Node> conditions, Relation relation, Lowered input) {
        return conditions.isEmpty()
                ? input
                : add("filter", Filter.step(input.schema(), input.place(Nodes.and(conditions))), relation, input);
    }

    private Lowered extend(List<Column> added, List<Node> values, Relation relation, Lowered input) {
        Lowered output = input.adding(added);
        List<Node> all = Stream.concat(
                        IntStream.range(0, input.schema().size())
                                .<Node>mapToObj(slot -> new Node.Slot(
                                        slot, input.schema().field(slot).type())),
                        input.place(values).stream())
                .toList();
        return add("compute", Select.step(input.schema(), output.schema(), all), relation, output);
    }

    /**
     * Adds a step that selects the columns, unless the input already has exactly those.
     *
     * @param output the layout to produce: the input's feed, with a field for each of the columns
     */
    private Lowered project(List<Column> columns, Lowered output, Relation relation, Lowered input) {
        boolean changesNothing = output.schema().fields().equals(input.schema().fields())
                && IntStream.range(0, columns.size())
                        .allMatch(i -> input.slotOf(columns.get(i).id()) == i);
        return changesNothing
                ? output.from(input.feed(), input.schema())
                : add(
                        "select",
                        Select.step(input.schema(), output.schema(), input.place(nodesOf(columns))),
                        relation,
                        output);
    }

    private Lowered union(Relation.United union, List<Lowered> inputs) {
        Lowered shape = inputs.get(0).cleared().adding(union.columns());
        Lowered[] aligned = new Lowered[inputs.size()];
        Arrays.setAll(
                aligned,
                i -> project(
                        union.sources().get(i),
                        shape.from(inputs.get(i).feed(), shape.schema()),
                        union.inputs().get(i),
                        inputs.get(i)));
        return add("union", Union.step(shape.schema(), aligned.length), union, aligned);
    }

    private Lowered aggregate(Relation.Aggregate aggregate, Lowered input) {
        Lowered output = input.cleared().adding(aggregate.columns());
        List<Measure> measures = aggregate.measures().stream()
                .map(measure -> measure.withNodes(input::place))
                .toList();
        StagePlan plan = GroupBy.step(
                input.schema(),
                output.schema(),
                input.place(nodesOf(aggregate.keys())),
                measures,
                aggregate.alwaysPresent(),
                output.schema() + " of " + aggregate.origin().text());
        String label = aggregate.origin().number() >= 0
                ? "group " + aggregate.origin().number()
                : measures.isEmpty() ? "distinct" : "totals";
        return aggregate.alwaysPresent().isEmpty()
                ? add(label, plan, aggregate, output)
                : add(label, plan, aggregate, output, leaf(new Relation.OneRow()));
    }

    private static RowOrder order(List<Relation.Order> terms, Lowered input) {
        List<OrderedText> texts = terms.stream()
                .filter(term -> !term.checkedAs().isEmpty())
                .map(term -> new OrderedText(input.place(term.column().node()), null, term.checkedAs()))
                .toList();
        return RowOrder.of(
                Ordering.of(
                        terms.stream()
                                .map(term -> new Ordering.Term(input.field(term.column()), term.descending()))
                                .toList(),
                        input.schema(),
                        texts),
                terms.size());
    }

    /** Lowers a filter on {@code row_number() = 1} to a dedup step, which needs no sorting. Returns empty for any other filter. */
    private Optional<Lowered> firstOfEach(Relation.Filter filter) {
        if (!(filter.input() instanceof Relation.Windowed window)
                || !window.functions().equals(List.of(WindowColumn.Place.ROW_NUMBER))
                || window.keys().isEmpty()
                || estimates.hasStream()) {
            return Optional.empty();
        }
        Node number = window.results().get(0).node();
        Node one = new Node.Constant(1L);
        List<Node> others = new ArrayList<>(filter.conditions());
        if (!others.removeAll(List.of(Comparison.of("=", number, one), Comparison.of("<=", number, one)))) {
            return Optional.empty();
        }
        Lowered input = lower(window.input());
        StagePlan plan = Dedup.step(
                window.keys().stream().map(input::field).toList(),
                order(window.order(), input),
                Dedup.Emit.ONCE,
                Optional.empty(),
                context);
        return Optional.of(filter(
                others,
                filter,
                extend(window.results(), List.of(one), filter, add("first of each", plan, filter, input))));
    }
}
