package dev.weir.models.sample;

import dev.weir.api.plugin.FieldFlow;
import dev.weir.api.plugin.StagePlan;
import dev.weir.api.plugin.Steps;
import dev.weir.api.schema.Field;
import dev.weir.api.schema.Schema;
import dev.weir.api.schema.Type;
import java.io.Serializable;
import java.util.List;

/**
 * The steps that draw a sample, which is the rows with the smallest seeded hashes.
 *
 * <p>Equal rows would have equal hashes, and so would be drawn all together or not at all. A first shuffle therefore
 * counts the copies of each row, and each copy is hashed with its own number.
 *
 * @param size the most rows that the sample has
 * @param skipsNulls whether a record with a null is counted and left out. Otherwise it is rejected
 */
public record Sampling(List<Variable> variables, int size, long seed, boolean skipsNulls) implements Serializable {
    /**
     * The schema of the sample's records, which come in a random order that the seed decides. {@link TrainingSample#add} reads their bytes.
     */
    public static final Schema ROW = Schema.of(new Field("row", Type.BYTES));

    static final Schema COUNTED_ROW = ROW.with(new Field("copies", Type.LONG));

    /** Means that a step has no estimate of its output's size, so that the planner estimates it from the step's input. */
    private static final long NO_GUESS = -1;

    /** Returns the top-level input fields that the variables are read from. */
    public List<String> fields() {
        return variables.stream()
                .map(variable -> variable.field().path().root())
                .toList();
    }

    /** The steps from the stage's input to a sink, which gets the whole sample in one task. */
    public Steps into(StagePlan sink) {
        StagePlan encode = StagePlan.of(new RowEncoder(variables, skipsNulls), ROW, new FieldFlow().reads(0, fields()));
        StagePlan count = StagePlan.of(new CopyCounter(), COUNTED_ROW, readingAll(ROW));
        StagePlan draw = StagePlan.of(new SmallestHashes(size, seed), ROW, readingAll(COUNTED_ROW));
        return new Steps(
                List.of(
                        new Steps.Part("encode", encode, List.of(new Steps.StageInput(0)), NO_GUESS),
                        new Steps.Part("count copies", count, List.of(new Steps.EarlierStep(0)), NO_GUESS),
                        new Steps.Part("sample", draw, List.of(new Steps.EarlierStep(1)), NO_GUESS),
                        new Steps.Part("fit", sink, List.of(new Steps.EarlierStep(2)), NO_GUESS)),
                List.of());
    }

    private static FieldFlow readingAll(Schema input) {
        return new FieldFlow().readsAll(0, input).neverRejects();
    }
}
