package dev.weir.transforms.query;

import dev.weir.expressions.bind.Typed;
import dev.weir.expressions.eval.Node;
import dev.weir.expressions.eval.Nodes;
import dev.weir.transforms.relational.Column;
import dev.weir.transforms.relational.ColumnPool;
import dev.weir.transforms.relational.Relation;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Collects the expressions that have to become columns before an operator can use them. */
final class AddedColumns {

    private final ColumnPool pool;
    private final Relation input;
    private final BitSet present;
    private final List<Column> added = new ArrayList<>();
    private final List<Node> values = new ArrayList<>();
    private final Map<Typed, Column> known = new HashMap<>();

    AddedColumns(Relation input, ColumnPool pool) {
        this.pool = pool;
        this.input = input;
        this.present = Column.ids(input.columns());
    }

    /** Returns a column with the expression's values: an input column if the expression only reads it, and otherwise an added one. */
    Column columnOf(Typed value, String name) {
        if (value.node() instanceof Node.Slot slot
                && present.get(slot.slot())
                && pool.get(slot.slot()).field().named("").equals(value.field().named(""))) {
            return pool.get(slot.slot());
        }
        return known.computeIfAbsent(value, unused -> {
            values.add(value.node());
            added.add(pool.add(value.field().named(name)));
            return added.get(added.size() - 1);
        });
    }

    /** Converts sort terms to an order over columns. For {@code nulls first}, a term is preceded by one that tests it for null. */
    List<Relation.Order> order(List<SortTerm> terms) {
        List<Relation.Order> order = new ArrayList<>();
        for (SortTerm term : terms) {
            if (term.nullsFirst()) {
                order.add(new Relation.Order(
                        columnOf(new Typed(Nodes.isNotNull(term.value().node())), "present"), false, ""));
            }
            order.add(new Relation.Order(columnOf(term.value(), "order"), term.descending(), term.checkedAs()));
        }
        return order;
    }

    /** The input with the columns that have been asked for. */
    Relation relation() {
        return added.isEmpty() ? input : new Relation.Extend(input, List.copyOf(added), List.copyOf(values));
    }
}
