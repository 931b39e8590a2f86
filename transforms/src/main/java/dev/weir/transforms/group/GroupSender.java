package dev.weir.transforms.group;

import dev.weir.api.batch.Batch;
import dev.weir.api.batch.ConstantVector;
import dev.weir.api.batch.Rejects;
import dev.weir.api.batch.Selection;
import dev.weir.api.batch.Vector;
import dev.weir.api.keyed.BatchSender;
import dev.weir.api.keyed.Shuffle;
import dev.weir.api.plugin.TaskContext;
import dev.weir.expressions.eval.Evaluation;
import dev.weir.expressions.eval.Evaluator;
import dev.weir.expressions.eval.Node;
import dev.weir.transforms.table.Combiner;
import dev.weir.transforms.table.Fold;
import dev.weir.transforms.table.FoldInput;
import dev.weir.transforms.table.KeyFormat;
import dev.weir.values.batch.RowErrors;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Folds records by group before the shuffle. For a measure that needs the values in order, it also counts each value,
 * under a key that extends the group's with the measure's number and the value, so that the shuffle puts the values after the
 * group's folds.
 */
final class GroupSender implements BatchSender {
    /** The folds of such a key: the value, and how often it came. */
    static final List<Fold> RUN = List.of(Fold.MIN, Fold.COUNT);

    private static final Vector PRESENT = new ConstantVector(true);

    private final int keys;
    private final Measure[] measures;
    private final Evaluator evaluator;
    private final Combiner groups;

    /** One for each ordered measure, by its number. */
    private final @Nullable Combiner[] runs;

    /** For each measure, the first that has the same filter, and the first that also has the same argument. Only those are evaluated. */
    private final int[] sameFilter;

    private final int[] sameInput;

    GroupSender(Measures collected, KeyFormat format, TaskContext task, Shuffle shuffle) {
        keys = collected.keys();
        measures = collected.list().toArray(Measure[]::new);
        long memory = task.memory()
                / (1 + collected.list().stream().filter(Measure::isOrdered).count());
        groups = new Combiner(collected.folds(), keys, format, memory, shuffle);
        runs = new Combiner[measures.length];
        sameFilter = new int[measures.length];
        sameInput = new int[measures.length];
        List<Node> evaluated = new ArrayList<>();
        for (int i = 0; i < measures.length; i++) {
            runs[i] = measures[i].isOrdered() ? new Combiner(RUN, 1, format, memory, shuffle) : null;
            while (!Objects.equals(measures[sameFilter[i]].filter(), measures[i].filter())) {
                sameFilter[i]++;
            }
            while (sameFilter[sameInput[i]] != sameFilter[i]
                    || !measures[sameInput[i]].argument().equals(measures[i].argument())) {
                sameInput[i]++;
            }
            // Under a filter, finding out whether the same rows have been evaluated costs more than it saves.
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

    /** Makes the group of one key exist, without a record in it. */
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
