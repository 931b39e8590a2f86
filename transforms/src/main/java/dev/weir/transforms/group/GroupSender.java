package dev.weir.transforms.group;

import dev.weir.api.keyed.Shuffle;
import dev.weir.api.plugin.TaskContext;
import dev.weir.expressions.eval.Evaluation;
import dev.weir.expressions.eval.Evaluator;
import dev.weir.expressions.eval.Node;
import dev.weir.transforms.table.Combiner;
import dev.weir.transforms.table.Fold;
import dev.weir.transforms.table.FoldInput;
import dev.weir.transforms.table.KeyFormat;
import dev.weir.values.batch.Batch;
import dev.weir.values.batch.BatchSender;
import dev.weir.values.batch.ConstantVector;
import dev.weir.values.batch.Rejects;
import dev.weir.values.batch.RowErrors;
import dev.weir.values.batch.Selection;
import dev.weir.values.batch.Vector;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Partially aggregates records by group before the shuffle. For a measure that needs its values in order, it also counts each distinct
 * value. The key of such a count is the group's key followed by the measure's number and the value, so the shuffle delivers the values in
 * order, right after the group's partial results.
 */
final class GroupSender implements BatchSender {
    /** The folds kept for each distinct value of an ordered measure: the value itself, and how often it occurred. */
    static final List<Fold> RUN = List.of(Fold.MIN, Fold.COUNT);

    private static final Vector PRESENT = new ConstantVector(true);

    private final int keys;
    private final Measure[] measures;
    private final Evaluator evaluator;
    private final Combiner groups;

    /** The combiner that counts the distinct values of each ordered measure, by the measure's index. It is null for other measures. */
    private final @Nullable Combiner[] runs;

    /**
     * For each measure, the index of the first measure with the same filter. {@code sameInput} has the first that also has the same
     * argument. Only those first measures are evaluated, and the others reuse their results.
     */
    private final int[] sameFilter;

    private final int[] sameInput;

    GroupSender(Measures collected, KeyFormat format, TaskContext task, Shuffle shuffle) {
        keys = collected.keys();
        measures = collected.list().toArray(Measure[]::new);
        long memory = task.memory()
                / (1
                        + IntStream.range(0, measures.length)
                                .filter(collected::sendsValues)
                                .count());
        groups = new Combiner(collected.folds(), keys, format, memory, shuffle);
        runs = new Combiner[measures.length];
        sameFilter = new int[measures.length];
        sameInput = new int[measures.length];
        List<Node> evaluated = new ArrayList<>();
        for (int i = 0; i < measures.length; i++) {
            runs[i] = collected.sendsValues(i) ? new Combiner(RUN, 1, format, memory, shuffle) : null;
            while (!Objects.equals(measures[sameFilter[i]].filter(), measures[i].filter())) {
                sameFilter[i]++;
            }
            while (sameFilter[sameInput[i]] != sameFilter[i]
                    || !measures[sameInput[i]].argument().equals(measures[i].argument())) {
                sameInput[i]++;
            }
            // Only unfiltered arguments share subexpressions. With a filter, checking that the rows are the same costs
            // more than it saves.
            if (sameInput[i] == i && measures[i].filter() == null) {
                evaluated.add(measures[i].argument());
            }
        }
        evaluator = new Evaluator(evaluated);
    }

    @Override
    public void send(Batch batch, Rejects rejects) throws IOException {
        RowErrors errors = new RowErrors(batch);
        FoldInput[] inputs = evaluate(batch, errors);
        if (!errors.isEmpty()) {
            errors.report(batch, rejects, (from, to) -> {});
            Arrays.setAll(inputs, i -> new FoldInput(inputs[i].values(), errors.survivors(inputs[i].rows())));
        }
        Vector[] keyColumns = new Vector[keys];
        Arrays.setAll(keyColumns, i -> inputs[i].values());
        groups.add(keyColumns, errors.survivors(batch.selection()), inputs);
        for (int i = 0; i < measures.length; i++) {
            Combiner combiner = runs[i];
            if (combiner != null) {
                countValues(combiner, keyColumns, i, inputs[i]);
            }
        }
    }

    /** Creates the group of one key without adding a record to it. */
    void addEmpty(Vector[] key) throws IOException {
        Selection one = Selection.first(1);
        FoldInput[] inputs = new FoldInput[measures.length];
        Arrays.setAll(
                inputs,
                i -> i < keys ? new FoldInput(key[i], one) : new FoldInput(ConstantVector.NULL, Selection.NONE));
        groups.add(key, one, inputs);
    }

    private FoldInput[] evaluate(Batch batch, RowErrors errors) {
        Evaluation run = evaluator.start(batch, errors);
        FoldInput[] inputs = new FoldInput[measures.length];
        for (int i = 0; i < inputs.length; i++) {
            if (sameInput[i] < i) {
                inputs[i] = inputs[sameInput[i]];
                continue;
            }
            Node filter = measures[i].filter();
            Selection rows = filter == null
                    ? batch.selection()
                    : sameFilter[i] < i ? inputs[sameFilter[i]].rows() : run.select(filter, batch.selection());
            inputs[i] = new FoldInput(run.values(measures[i].argument(), rows), rows);
        }
        return inputs;
    }

    private void countValues(Combiner combiner, Vector[] keyColumns, int number, FoldInput input) throws IOException {
        Measure measure = measures[number];
        Selection rows = measure.keepsNulls() ? input.rows() : FoldInput.withValues(input.values(), input.rows());
        Vector[] extended = Arrays.copyOf(keyColumns, keys + 2);
        extended[keys] = new ConstantVector((long) number);
        extended[keys + 1] = input.values();
        Vector kept = measure.kind() == Measure.Kind.COUNT_DISTINCT ? ConstantVector.NULL : input.values();
        combiner.add(extended, rows, new FoldInput[] {new FoldInput(kept, rows), new FoldInput(PRESENT, rows)});
    }

    @Override
    public void finish() throws IOException {
        groups.flush();
        for (Combiner combiner : runs) {
            if (combiner != null) {
                combiner.flush();
            }
        }
    }
}
