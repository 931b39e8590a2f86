package dev.weir.transforms.relational;

import dev.weir.api.schema.Field;
import dev.weir.expressions.bind.Typed;
import dev.weir.expressions.eval.Node;
import dev.weir.expressions.eval.Nodes;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

/**
 * A column of a {@link Relation}. Until a relation is lowered, the slots in its expressions are the ids of columns, which stay the same
 * wherever an operator is moved.
 */
public record Column(int id, Field field) {

    public Node node() {
        return new Node.Slot(id, field.type());
    }

    public Typed typed() {
        return new Typed(node(), field);
    }

    public static BitSet ids(Collection<Column> columns) {
        BitSet ids = new BitSet();
        columns.forEach(column -> ids.set(column.id()));
        return ids;
    }

    static List<Column> concat(List<Column> first, List<Column> second) {
        List<Column> both = new ArrayList<>(first);
        both.addAll(second);
        return both;
    }

    /**
     * Returns a function that replaces, in an expression, each column of {@code from} with the column at the same position in {@code to}.
     */
    static UnaryOperator<Node> renaming(List<Column> from, List<Column> to) {
        Map<Integer, Integer> ids = new HashMap<>();
        for (int i = 0; i < from.size(); i++) {
            ids.put(from.get(i).id(), to.get(i).id());
        }
        return node -> Nodes.withSlots(node, id -> ids.getOrDefault(id, id));
    }
}
