package dev.weir.expressions.eval;

import dev.weir.api.BadRecordException;
import dev.weir.api.UserException;
import dev.weir.api.value.Text;
import dev.weir.values.batch.ConstantVector;
import dev.weir.values.batch.EventBuffer;
import dev.weir.values.batch.LongVector;
import dev.weir.values.batch.Selection;
import dev.weir.values.batch.TextVector;
import dev.weir.values.batch.Vector;
import dev.weir.values.batch.VectorBuilder;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The one loop that applies any {@link Operation} to boxed values. It tests for text first, which most functions take and give. */
final class RowByRow {
    private final Operation operation;
    private final Vector[] arguments;
    private final @Nullable Object[] values;
    private final Evaluation run;

    /** The positions of the arguments that are not constants. */
    private final int[] varying;

    /** @param values the values of the constant arguments, with a free position for each of the other arguments */
    RowByRow(Operation operation, Vector[] arguments, @Nullable Object[] values, Evaluation run) {
        this.operation = operation;
        this.arguments = arguments;
        this.values = values;
        this.run = run;
        int[] positions = new int[arguments.length];
        int count = 0;
        for (int i = 0; i < arguments.length; i++) {
            positions[count] = i;
            count += arguments[i] instanceof ConstantVector ? 0 : 1;
        }
        this.varying = Arrays.copyOf(positions, count);
    }

    @Nullable
    Object resultOf(int row) {
        for (int position : varying) {
            Vector argument = arguments[position];
            values[position] = argument instanceof TextVector texts && !texts.isNull(row)
                    ? new Text(texts.arrays()[row], texts.starts()[row], texts.lengths()[row])
                    : argument.content(row);
        }
        return operation.apply(values);
    }

    Vector resultsOf(Selection rows) {
        VectorBuilder results = new VectorBuilder(run.size());
        int[] all = rows.rows();
        for (int i = 0; i < rows.count(); i++) {
            try {
                Object result = resultOf(all[i]);
                if (result instanceof Text text) {
                    run.charge(text.length());
                    results.setText(all[i], text.bytes(), text.offset(), text.length());
                } else if (result instanceof Boolean truth) {
                    results.setLong(all[i], LongVector.Kind.BOOLEAN, truth ? 1 : 0);
                } else {
                    run.charge(EventBuffer.bytesOf(result));
                    results.set(all[i], result);
                }
            } catch (BadRecordException | UserException e) {
                run.errors().note(all[i], e);
            }
        }
        return results.build();
    }
}
