package dev.weir.transforms.table;

import dev.weir.api.schema.Field;
import dev.weir.api.schema.Schema;
import dev.weir.api.schema.Shape;
import dev.weir.api.schema.Type;
import dev.weir.values.batch.Batch;
import java.io.IOException;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Takes the final results of groups, as batches with a row for each group and a column for each fold. */
@FunctionalInterface
public interface GroupResults {
    void accept(Batch results) throws IOException;

    /** Returns the shape of a batch of results, which has one column for each fold. */
    static Shape shapeOf(int folds) {
        return new Schema(
                        IntStream.range(0, folds)
                                .mapToObj(fold -> new Field("#" + fold, Type.ANY))
                                .toList(),
                        Schema.Extent.CLOSED)
                .shape();
    }

    /** Each fold's result for one group. */
    static @Nullable Object[] ofRow(Batch results, int row) {
        @Nullable Object[] values = new Object[results.shape().size()];
        Arrays.setAll(values, fold -> results.undecoded(fold).value(row));
        return values;
    }
}
