package dev.weir.connectors.orc;

import dev.weir.api.schema.Type;
import dev.weir.api.value.Text;
import dev.weir.connectors.typed.Stored;
import dev.weir.values.batch.ConstantVector;
import dev.weir.values.batch.DoubleVector;
import dev.weir.values.batch.FlatVector;
import dev.weir.values.batch.LongVector;
import dev.weir.values.batch.TextVector;
import dev.weir.values.batch.Vector;
import dev.weir.values.batch.VectorBuilder;
import java.util.Arrays;
import org.apache.hadoop.hive.ql.exec.vector.BytesColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.ColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.DoubleColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.LongColumnVector;
import org.apache.orc.TypeDescription;
import org.jspecify.annotations.Nullable;

/** Copies a column out of the ORC library's vector, which the library reuses for the next batch. */
final class OrcVectors {
    private OrcVectors() {}

    static Vector decode(ColumnVector vector, int count, TypeDescription stored) {
        if (vector.isRepeating) {
            return new ConstantVector(OrcDecoding.value(vector, 0, stored));
        }
        Type type = OrcDecoding.type(stored);
        if (vector instanceof LongColumnVector longs && !type.is(Type.Kind.TIMESTAMP)) {
            long[] values = Arrays.copyOf(longs.vector, count);
            return type.isExact()
                    ? new LongVector(values, type.scale(), null, nulls(vector, count))
                    : new LongVector(
                            type.is(Type.Kind.DATE) ? LongVector.Kind.DATE : LongVector.Kind.BOOLEAN,
                            values,
                            nulls(vector, count));
        } else if (vector instanceof DoubleColumnVector doubles && type.is(Type.Kind.DOUBLE)) {
            return new DoubleVector(Arrays.copyOf(doubles.vector, count), nulls(vector, count));
        } else if (vector instanceof BytesColumnVector texts && type.is(Type.Kind.STRING)) {
            return texts(texts, count);
        }
        VectorBuilder values = new VectorBuilder(count);
        for (int row = 0; row < count; row++) {
            values.set(row, OrcDecoding.value(vector, row, stored));
        }
        return values.build();
    }

    private static byte @Nullable [] nulls(ColumnVector vector, int count) {
        byte[] nulls = vector.noNulls ? null : new byte[count];
        for (int row = 0; nulls != null && row < count; row++) {
            nulls[row] = vector.isNull[row] ? FlatVector.NULL : 0;
        }
        return nulls;
    }

    private static Vector texts(BytesColumnVector texts, int count) {
        byte[] nulls = nulls(texts, count);
        int[] starts = new int[count];
        int[] lengths = new int[count];
        int total = 0;
        for (int row = 0; row < count; row++) {
            starts[row] = total;
            lengths[row] = nulls != null && nulls[row] != 0 ? 0 : texts.length[row];
            total = Math.addExact(total, lengths[row]);
        }
        byte[] bytes = new byte[total];
        for (int row = 0; row < count; row++) {
            if (lengths[row] > 0) {
                System.arraycopy(texts.vector[row], texts.start[row], bytes, starts[row], lengths[row]);
            }
        }
        int highBits = 0;
        for (byte each : bytes) {
            highBits |= each;
        }
        for (int row = 0; highBits < 0 && row < count; row++) {
            Text unused = Stored.text(bytes, starts[row], lengths[row]);
        }
        byte[][] arrays = new byte[count][];
        Arrays.fill(arrays, bytes);
        return new TextVector(arrays, starts, lengths, nulls);
    }
}
