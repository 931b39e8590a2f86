package dev.weir.transforms.query;

import dev.weir.api.schema.Type;
import dev.weir.expressions.bind.Typed;
import dev.weir.expressions.eval.Arithmetic;
import dev.weir.expressions.eval.Need;
import dev.weir.expressions.eval.Node;
import dev.weir.expressions.eval.Nodes;
import dev.weir.expressions.syntax.Syntax;
import dev.weir.transforms.group.Aggregates;
import dev.weir.transforms.group.Measure;
import dev.weir.transforms.relational.Column;
import dev.weir.transforms.relational.Relation;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** The keys and the aggregates of one {@code select} that groups. */
final class Groups {

    private final QueryContext context;
    private final RowScope rows;

    /** The ids of the columns of the {@code from}. */
    private final BitSet ungrouped;

    private final List<Typed> keys = new ArrayList<>();
    private final List<BitSet> sets = new ArrayList<>();

    /**
     * The keys as columns of the input. {@code resultKeys} has them as columns of the result, which differ only with several grouping sets.
     */
    private final List<Column> inputKeys = new ArrayList<>();

    private final List<Column> resultKeys = new ArrayList<>();
    private final Map<Measure, Column> measures = new LinkedHashMap<>();

    /** For each call of {@code grouping}, the positions of its keys and the column that has its value. */
    private final Map<List<Integer>, Column> markers = new LinkedHashMap<>();

    private final Set<String> written = new LinkedHashSet<>();
    private final Relation input;

    /**
     * @param rows the scope of the keys and of the aggregates' arguments
     * @param given the expressions of each grouping set, of which there is at least one
     */
    Groups(Relation from, RowScope rows, List<List<Typed>> given, List<String> texts) {
        this.context = rows.context;
        this.rows = rows;
        this.ungrouped = Column.ids(from.columns());
        written.addAll(texts);
        for (List<Typed> set : given) {
            BitSet members = new BitSet();
            for (Typed key : set) {
                if (indexOf(key.node()) < 0) {
                    keys.add(key);
                }
                members.set(indexOf(key.node()));
            }
            sets.add(members);
        }
        AddedColumns columns = new AddedColumns(rows.withSubqueries(from), context.pool());
        keys.forEach(key -> inputKeys.add(columns.columnOf(
                key, key.field().name().isEmpty() ? "key" : key.field().name())));
        resultKeys.addAll(sets.size() > 1 ? context.pool().copy(inputKeys) : inputKeys);
        this.input = columns.relation();
    }

    private int indexOf(Node node) {
        // A quotient inside round() is marked as needing fewer digits. Remove the mark, so that it still equals the
        // same key.
        Node plain = node instanceof Arithmetic own ? new Arithmetic(own.operator(), own.left(), own.right()) : node;
        for (int i = 0; i < keys.size(); i++) {
            Node key = keys.get(i).node();
            if ((key instanceof Node.Slot column && plain instanceof Node.Slot other)
                    ? column.slot() == other.slot()
                    : key.equals(plain)) {
                return i;
            }
        }
        return -1;
    }

    boolean usesInKey(Column column) {
        return keys.stream().anyMatch(key -> key.node().slots().get(column.id()));
    }

    /**
     * Rewrites an expression over the input's columns as one over the groups' columns.
     *
     * @param loose is called with each column that is used outside any key or aggregate
     */
    Node regroup(Node node, Consumer<Column> loose) {
        int key = node.slots().isEmpty() ? -1 : indexOf(node);
        if (key >= 0) {
            return resultKeys.get(key).node();
        } else if (node instanceof Node.Slot slot && ungrouped.get(slot.slot())) {
            loose.accept(context.pool().get(slot.slot()));
            return Nodes.NULL;
        }
        return Nodes.withChildren(node, child -> regroup(child, loose));
    }

    /**
     * With several grouping sets, replaces a select-list entry that is a constant key with the key's column. Like any key, it is then null
     * in the sets that lack it. Other entries are returned unchanged.
     */
    Node asKey(Node entry) {
        int key = sets.size() > 1 && entry.slots().isEmpty() ? indexOf(entry) : -1;
        return key < 0 ? entry : resultKeys.get(key).node();
    }

    /** Binds a call of an aggregate or of {@code grouping}. Returns empty for any other function. */
    Optional<Typed> bind(Syntax.Call call) {
        if (call.name().equals("grouping") || call.name().equals("grouping_id")) {
            return Optional.of(marker(call));
        }
        int firstInner = context.pool().size();
        Optional<Typed> value = new Aggregates(
                        rows,
                        null,
                        false,
                        (measure, type) -> {
                            BitSet used = new BitSet();
                            measure.nodes().forEach(node -> used.or(node.slots()));
                            if (!used.isEmpty()
                                    && !used.intersects(ungrouped)
                                    && used.length() <= firstInner
                                    && !used.intersects(Column.ids(input.columns()))) {
                                context.problem(
                                        call.span(),
                                        "has an aggregate of only an enclosing query's columns, which Weir lacks. Compute it in that query, under a name.");
                            }
                            return measures.computeIfAbsent(
                                            measure, unused -> context.pool().add(call.name(), type))
                                    .id();
                        },
                        context.stage())
                .bind(call, context.text());
        value.ifPresent(found -> written.add(context.written(call.span())));
        return value;
    }

    private Typed marker(Syntax.Call call) {
        List<Integer> positions = call.arguments().stream()
                .map(argument -> indexOf(rows.bind(argument, Need.ANY).node()))
                .toList();
        if (positions.isEmpty() || positions.contains(-1) || positions.size() >= Long.SIZE) {
            return context.problem(
                    call.span(), "needs 1 to 63 expressions of the group by as the arguments of " + call.name() + ".");
        }
        return sets.size() == 1
                ? Typed.constant(0L)
                : markers.computeIfAbsent(positions, unused -> context.pool().add("grouping", Type.LONG))
                        .typed();
    }

    /** Returns the relation that computes the groups. Call it only after every aggregate has been bound. */
    Relation relation(Syntax.Span span) {
        Relation all = rows.withSubqueries(input);
        List<Column> columns = new ArrayList<>(resultKeys);
        List<List<Node.Constant>> alwaysPresent = new ArrayList<>();
        if (sets.size() > 1) {
            columns.addAll(markers.values());
            columns.add(context.pool().add("set", Type.LONG));
            List<List<Node>> copies =
                    IntStream.range(0, sets.size()).mapToObj(this::keysOf).toList();
            for (int set = 0; set < sets.size(); set++) {
                if (sets.get(set).isEmpty()) {
                    alwaysPresent.add(copies.get(set).stream()
                            .map(Node.Constant.class::cast)
                            .toList());
                }
            }
            all = new Relation.Repeat(all, columns, copies);
        }
        return new Relation.Aggregate(
                all,
                columns.stream().distinct().toList(),
                List.copyOf(measures.values()),
                List.copyOf(measures.keySet()),
                alwaysPresent,
                context.origin(span, written));
    }

    /**
     * Returns the key values of a row's copy for one grouping set: the keys, with null for those that the set lacks, then the value of each
     * {@code grouping} call, then the set's number.
     */
    private List<Node> keysOf(int set) {
        BitSet members = sets.get(set);
        List<Node> values = new ArrayList<>();
        for (int key = 0; key < keys.size(); key++) {
            values.add(members.get(key) ? inputKeys.get(key).node() : Nodes.NULL);
        }
        for (List<Integer> positions : markers.keySet()) {
            values.add(new Node.Constant(positions.stream()
                    .mapToLong(key -> members.get(key) ? 0 : 1)
                    .reduce(0, (bits, bit) -> 2 * bits + bit)));
        }
        values.add(new Node.Constant((long) set));
        return values;
    }
}
