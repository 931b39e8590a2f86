package dev.weir.connectors.orc;

import dev.weir.api.BadRecordException;
import dev.weir.api.schema.Field;
import dev.weir.api.schema.Schema;
import dev.weir.api.schema.Type;
import dev.weir.connectors.typed.Stored;
import dev.weir.connectors.write.RecordFormat;
import dev.weir.values.batch.Batch;
import dev.weir.values.batch.DictionaryVector;
import dev.weir.values.batch.LongVector;
import dev.weir.values.batch.Rejects;
import dev.weir.values.batch.RowErrors;
import dev.weir.values.batch.Selection;
import dev.weir.values.batch.TextVector;
import dev.weir.values.batch.Vector;
import java.io.IOException;
import java.util.Arrays;
import org.apache.hadoop.hive.ql.exec.vector.BytesColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.ColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.DateColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.DecimalColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.LongColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedRowBatch;
import org.apache.orc.TypeDescription;

/** Writes one ORC file, a column of a batch at a time. */
final class OrcWriter implements RecordFormat.Writer {
    private static final int BATCH_ROWS = 1024;

    private final org.apache.orc.Writer writer;
    private final Schema schema;
    private final VectorizedRowBatch rows;
    private boolean closed;

    OrcWriter(org.apache.orc.Writer writer, Schema schema) {
        this.writer = writer;
        this.schema = schema;
        this.rows = writer.getSchema().createRowBatch(TypeDescription.RowBatchVersion.USE_DECIMAL64, BATCH_ROWS);
    }

    @Override
    public void write(Batch batch, Rejects rejects) throws IOException {
        RowErrors errors = new RowErrors(batch);
        int[] selected = batch.selection().rows();
        for (int from = 0; from < batch.count(); from += BATCH_ROWS) {
            int count = Math.min(BATCH_ROWS, batch.count() - from);
            Selection part = new Selection(Arrays.copyOfRange(selected, from, from + count), count);
            for (int slot = 0; slot < schema.size(); slot++) {
                fill(rows.cols[slot], batch.column(slot), part, schema.field(slot), errors);
            }
            if (errors.isEmpty()) {
                rows.size = count;
                writer.addRowBatch(rows);
            }
            rows.reset();
        }
        errors.report(batch, rejects, (from, to) -> {});
    }

    private static void fill(ColumnVector to, Vector column, Selection part, Field field, RowErrors errors) {
        Type type = field.type();
        int[] selected = part.rows();
        if (column instanceof LongVector longs
                && to instanceof LongColumnVector numbers
                && isStoredAsIs(longs, part, type)) {
            long factor = type.is(Type.Kind.DECIMAL) ? Stored.factor(longs, type) : 1;
            if (to instanceof DateColumnVector dates) {
                dates.setUsingProlepticCalendar(true);
            }
            for (int i = 0; i < part.count(); i++) {
                numbers.vector[i] = longs.values()[selected[i]] * factor;
                mark(to, i, longs.isNull(selected[i]));
            }
        } else if (column instanceof LongVector longs
                && to instanceof DecimalColumnVector decimals
                && Stored.fitsAsLongs(longs, part, type)) {
            for (int i = 0; i < part.count(); i++) {
                decimals.vector[i].setFromLongAndScale(longs.values()[selected[i]], longs.scale());
                mark(to, i, longs.isNull(selected[i]));
            }
        } else if (column instanceof TextVector texts && type.is(Type.Kind.STRING)) {
            for (int i = 0; i < part.count(); i++) {
                setText((BytesColumnVector) to, i, texts, selected[i]);
            }
        } else if (column instanceof DictionaryVector dictionary
                && dictionary.entries() instanceof TextVector texts
                && type.is(Type.Kind.STRING)) {
            for (int i = 0; i < part.count(); i++) {
                setText((BytesColumnVector) to, i, texts, dictionary.ids()[selected[i]]);
            }
        } else {
            for (int i = 0; i < part.count(); i++) {
                try {
                    OrcEncoding.set(to, i, column.value(selected[i]), type);
                } catch (BadRecordException e) {
                    errors.add(selected[i], Stored.unwritable(e, field, "ORC"));
                }
            }
        }
    }

    private static boolean isStoredAsIs(LongVector longs, Selection part, Type type) {
        return switch (type.kind()) {
            case INT, LONG -> longs.kind() == LongVector.Kind.NUMBER && longs.scale() == 0;
            case BOOLEAN -> longs.kind() == LongVector.Kind.BOOLEAN;
            case DATE ->
                longs.kind() == LongVector.Kind.DATE
                        && part.filter(row -> longs.values()[row] != (int) longs.values()[row])
                                .isEmpty();
            case DECIMAL -> Stored.fitsAsLongs(longs, part, type);
            default -> false;
        };
    }

    private static void setText(BytesColumnVector to, int position, TextVector texts, int row) {
        mark(to, position, texts.isNull(row));
        if (!texts.isNull(row)) {
            to.setRef(position, texts.arrays()[row], texts.starts()[row], texts.lengths()[row]);
        }
    }

    private static void mark(ColumnVector to, int position, boolean isNull) {
        to.isNull[position] = isNull;
        to.noNulls &= !isNull;
    }

    @Override
    public void finish() throws IOException {
        close();
    }

    @Override
    public void close() throws IOException {
        if (!closed) {
            closed = true;
            writer.close();
        }
    }

    @Override
    public long bytes() throws IOException {
        return writer.getStripes().stream()
                .mapToLong(org.apache.orc.StripeInformation::getLength)
                .sum();
    }
}
