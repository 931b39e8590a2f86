package dev.weir.expressions.eval;

import dev.weir.values.batch.Batch;
import dev.weir.values.batch.RowErrors;
import dev.weir.values.batch.Selection;
import java.io.IOException;
import java.util.Collection;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.Map;

/** Evaluates all the expressions of a stage in one task, so that a subexpression which repeats is computed once for each batch. */
public final class Evaluator {
    /** The most that functions such as {@code repeat} may build for one batch, before it is split. */
    private static final long MOST_BYTES = 8L * Batch.MOST_BYTES;

    /** A batch is compacted if fewer than one row in this many is selected, so that its results do not need long arrays. */
    private static final int SPARSE = 32;

    @SuppressWarnings("IdentityHashMapUsage") // The hash code of a node takes a walk through its whole tree.
    private final Map<Node, Integer> repeated = new IdentityHashMap<>();

    /** A stage's work on a batch. It evaluates all that it needs before it emits anything, since it may be started again. */
    public interface Work {
        /** @param input some or all of the records that the stage received */
        void accept(Batch input, Evaluation run) throws IOException;
    }

    public Evaluator(Collection<? extends Node> expressions) {
        Map<Node, Node> firsts = new HashMap<>();
        for (Node expression : expressions) {
            findRepeats(expression, firsts);
        }
    }

    private void findRepeats(Node node, Map<Node, Node> firsts) {
        if (node instanceof Node.Constant) {
            return;
        }
        Node first = firsts.putIfAbsent(node, node);
        if (first != null) {
            repeated.putIfAbsent(first, repeated.size());
            repeated.put(node, repeated.get(first));
        }
        for (Node child : node.children()) {
            findRepeats(child, firsts);
        }
    }

    /** Starts the evaluation of a whole batch, with no limit on the memory that its values take. */
    public Evaluation start(Batch batch, RowErrors errors) {
        return new Evaluation(batch, errors, repeated, Long.MAX_VALUE);
    }

    /** Does the work for a batch, and in parts if the values that it builds for all the rows would take too much memory. */
    public void run(Batch batch, Work work) throws IOException {
        Selection rows = batch.selection();
        boolean isSparse = (long) rows.count() * Math.max(SPARSE, batch.shape().size()) < batch.size();
        Batch input = isSparse ? batch.take(rows.rows(), rows.count()) : batch;
        long mostBytes = rows.count() > 1 ? MOST_BYTES : Long.MAX_VALUE;
        try {
            work.accept(input, new Evaluation(input, new RowErrors(input), repeated, mostBytes));
        } catch (Evaluation.TooLarge e) {
            int middle = rows.rows()[rows.count() / 2];
            run(batch.select(rows.between(0, middle)), work);
            run(batch.select(rows.between(middle, batch.size())), work);
        }
    }
}
