package dev.weir.transforms.relational;

import static java.util.Objects.requireNonNull;

import java.util.BitSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.stream.IntStream;

/** Removes the columns and the computations that the result does not need. */
final class Pruning {

    /** For each shared relation, the ids of the columns that any of its uses needs. */
    private final IdentityHashMap<Relation, BitSet> wanted = new IdentityHashMap<>();

    private final IdentityHashMap<Relation, Relation> definitions = new IdentityHashMap<>();
    private boolean hasGrown;

    private Pruning() {}

    /**
     * Prunes a tree to what the result columns need. A shared relation is pruned at its first use, so the pass is repeated until no later
     * use needs a column that was removed.
     */
    static Relation apply(Relation root, List<Column> result) {
        Pruning pruning = new Pruning();
        Relation pruned;
        do {
            pruning.hasGrown = false;
            pruning.definitions.clear();
            pruned = pruning.prune(root, Column.ids(result));
        } while (pruning.hasGrown);
        return pruned;
    }

    private static <T> List<T> kept(List<Column> columns, BitSet needed, List<T> parallel) {
        return IntStream.range(0, columns.size())
                .filter(i -> needed.get(columns.get(i).id()))
                .mapToObj(parallel::get)
                .toList();
    }

    private static List<Column> kept(List<Column> columns, BitSet needed) {
        return kept(columns, needed, columns);
    }

    private Relation prune(Relation original, BitSet needed) {
        if (original instanceof Relation.Reference use) {
            return reference(use, needed);
        }
        Relation relation = withoutUnused(original, needed);
        if ((relation instanceof Relation.Extend extend && extend.added().isEmpty())
                || (relation instanceof Relation.Windowed window
                        && window.results().isEmpty())) {
            return prune(relation.inputs().get(0), needed);
        }
        BitSet used = Conditions.slots(relation.nodes());
        used.or(needed);
        used.or(Column.ids(namedBy(relation)));
        // These operators shuffle whole rows, or break ties on them, so their inputs are narrowed to the columns in
        // use.
        boolean narrows = relation instanceof Relation.Joined
                || relation instanceof Relation.Windowed
                || relation instanceof Relation.Sorted;
        return relation.mapInputs(input -> {
            Relation pruned = prune(input, used);
            return narrows ? new Relation.Project(pruned, kept(pruned.columns(), used)) : pruned;
        });
    }

    /** Returns the input columns that a relation uses outside its expressions, such as its keys and its order. */
    private static List<Column> namedBy(Relation relation) {
        if (relation instanceof Relation.Aggregate aggregate) {
            return aggregate.keys();
        } else if (relation instanceof Relation.Windowed window) {
            return Column.concat(
                    window.keys(),
                    window.order().stream().map(Relation.Order::column).toList());
        } else if (relation instanceof Relation.Sorted sorted) {
            return sorted.order().stream().map(Relation.Order::column).toList();
        }
        return relation instanceof Relation.United union
                ? union.sources().stream().flatMap(List::stream).toList()
                : List.of();
    }

    private static Relation withoutUnused(Relation relation, BitSet needed) {
        if (relation instanceof Relation.Extend own) {
            return new Relation.Extend(own.input(), kept(own.added(), needed), kept(own.added(), needed, own.values()));
        } else if (relation instanceof Relation.Project own) {
            return new Relation.Project(own.input(), kept(own.columns(), needed));
        } else if (relation instanceof Relation.Repeat own) {
            return new Relation.Repeat(
                    own.input(),
                    kept(own.added(), needed),
                    own.rows().stream()
                            .map(row -> kept(own.added(), needed, row))
                            .toList());
        } else if (relation instanceof Relation.Windowed own) {
            return new Relation.Windowed(
                    own.input(),
                    own.keys(),
                    own.order(),
                    kept(own.results(), needed),
                    kept(own.results(), needed, own.functions()));
        } else if (relation instanceof Relation.United own) {
            return new Relation.United(
                    own.inputs(),
                    own.sources().stream()
                            .map(source -> kept(own.columns(), needed, source))
                            .toList(),
                    kept(own.columns(), needed));
        } else if (relation instanceof Relation.Aggregate own) {
            return own.keys().isEmpty() && kept(own.results(), needed).isEmpty()
                    ? new Relation.OneRow()
                    : new Relation.Aggregate(
                            own.input(),
                            own.keys(),
                            kept(own.results(), needed),
                            kept(own.results(), needed, own.measures()),
                            own.alwaysPresent(),
                            own.origin());
        }
        return relation;
    }

    private Relation reference(Relation.Reference use, BitSet needed) {
        List<Column> from = kept(use.columns(), needed, use.from());
        BitSet all = wanted.computeIfAbsent(use.definition(), definition -> new BitSet());
        hasGrown |=
                definitions.containsKey(use.definition()) && from.stream().anyMatch(column -> !all.get(column.id()));
        all.or(Column.ids(from));
        if (!definitions.containsKey(use.definition())) {
            definitions.put(use.definition(), prune(use.definition(), (BitSet) all.clone()));
        }
        return new Relation.Reference(
                requireNonNull(definitions.get(use.definition())), from, kept(use.columns(), needed));
    }
}
