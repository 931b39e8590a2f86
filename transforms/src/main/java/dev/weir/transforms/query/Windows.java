package dev.weir.transforms.query;

import static java.util.Objects.requireNonNull;

import dev.weir.expressions.bind.AggregateNames;
import dev.weir.expressions.bind.Typed;
import dev.weir.expressions.eval.Need;
import dev.weir.expressions.eval.Node;
import dev.weir.expressions.syntax.Syntax;
import dev.weir.expressions.syntax.WindowSyntax;
import dev.weir.transforms.group.Frame;
import dev.weir.transforms.group.WindowCalls;
import dev.weir.transforms.group.WindowColumn;
import dev.weir.transforms.relational.Column;
import dev.weir.transforms.relational.Relation;
import dev.weir.values.Suggestions;
import java.util.BitSet;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/** The window functions of one {@code select}. Those with the same partition and order share a shuffle. */
final class Windows {

    private final QueryContext context;
    private final Map<String, WindowSyntax> named;
    private final Map<Shape, Map<WindowColumn, Column>> functions = new LinkedHashMap<>();

    private record Shape(Set<Typed> partition, List<SortTerm> order) {}

    Windows(QueryContext context, Map<String, WindowSyntax> named) {
        this.context = context;
        this.named = named;
    }

    /** Returns the ids of the columns that hold the window functions' results. */
    BitSet results() {
        return Column.ids(functions.values().stream()
                .flatMap(each -> each.values().stream())
                .toList());
    }

    /**
     * @param arguments the scope of the function's arguments and of its window
     * @param regroup rewrites an expression that was bound in that scope as one over the window's input, which may be groups
     */
    Typed bind(Syntax.Call call, WindowSyntax written, RowScope arguments, UnaryOperator<Node> regroup) {
        WindowSyntax window = resolve(written, 0);
        Shape shape = new Shape(
                window.partitionBy().stream()
                        .map(key -> arguments.bind(key, Need.ANY))
                        .collect(Collectors.toCollection(LinkedHashSet::new)),
                window.orderBy().stream()
                        .map(key -> SortTerm.of(arguments.bind(key.value(), Need.ANY), key, context))
                        .toList());
        WindowCalls calls = new WindowCalls(
                arguments,
                (function, type) -> functions
                        .computeIfAbsent(shape, unused -> new LinkedHashMap<>())
                        .computeIfAbsent(
                                function.withNodes(regroup),
                                unused -> context.pool().add(call.name(), type))
                        .id(),
                context.stage());
        Frame frame = window.frame() != null
                ? calls.frame(window.frame(), window.orderBy(), context.text())
                : window.orderBy().isEmpty() ? Frame.WHOLE_GROUP : Frame.WITH_PEERS;
        return calls.bind(call, frame, context.text())
                .orElseGet(() -> context.problem(
                        call.span(),
                        "has over after " + call.name() + ", which is neither an aggregate nor a window function."
                                + Suggestions.nearest(call.name(), AggregateNames.all())
                                        .map(name -> " Did you mean \"" + name + "\"?")
                                        .orElse("")));
    }

    /** Completes a window with the partition, order and frame that it inherits from the named window that it refers to. */
    private WindowSyntax resolve(WindowSyntax window, int depth) {
        WindowSyntax written = named.get(window.base());
        if (written == null || depth > named.size()) {
            if (!window.base().isEmpty()) {
                context.problem(
                        window.span(),
                        "has no window \"" + window.base() + "\"." + Suggestions.hint(window.base(), named.keySet()));
            }
            return window;
        }
        WindowSyntax base = resolve(written, depth + 1);
        if (!window.partitionBy().isEmpty()
                || (!window.orderBy().isEmpty() && !base.orderBy().isEmpty())
                || (window.frame() != null && base.frame() != null)) {
            context.problem(
                    window.span(), "can only add an order or a frame that the window \"" + window.base() + "\" lacks.");
        }
        return new WindowSyntax(
                "",
                base.partitionBy(),
                window.orderBy().isEmpty() ? base.orderBy() : window.orderBy(),
                window.frame() == null ? base.frame() : window.frame(),
                window.span());
    }

    Relation addTo(Relation input) {
        shareShuffles();
        Relation rows = input;
        for (Map.Entry<Shape, Map<WindowColumn, Column>> window : functions.entrySet()) {
            AddedColumns columns = new AddedColumns(rows, context.pool());
            List<Column> keys = window.getKey().partition().stream()
                    .map(key -> columns.columnOf(key, "key"))
                    .distinct()
                    .toList();
            List<Relation.Order> order = columns.order(window.getKey().order());
            rows = new Relation.Windowed(
                    columns.relation(),
                    keys,
                    order,
                    List.copyOf(window.getValue().values()),
                    List.copyOf(window.getValue().keySet()));
        }
        return rows;
    }

    /**
     * Moves aggregates over a whole partition, which need no order, into an ordered window with the same partition. That saves a shuffle.
     */
    private void shareShuffles() {
        for (Shape shape : List.copyOf(functions.keySet())) {
            Map<WindowColumn, Column> own = requireNonNull(functions.get(shape));
            if (shape.order().isEmpty()
                    && own.keySet().stream()
                            .allMatch(function ->
                                    function instanceof WindowColumn.Framed framed && framed.coversWholeGroup())) {
                functions.entrySet().stream()
                        .filter(other -> !other.getKey().order().isEmpty()
                                && other.getKey().partition().equals(shape.partition())
                                && Collections.disjoint(other.getValue().keySet(), own.keySet()))
                        .findFirst()
                        .ifPresent(other -> other.getValue().putAll(functions.remove(shape)));
            }
        }
    }
}
