package dev.weir.connectors.parquet;

import dev.weir.api.schema.Type;
import dev.weir.api.value.Text;
import dev.weir.connectors.typed.Stored;
import dev.weir.values.batch.DictionaryVector;
import dev.weir.values.batch.DoubleVector;
import dev.weir.values.batch.FlatVector;
import dev.weir.values.batch.LongVector;
import dev.weir.values.batch.Selection;
import dev.weir.values.batch.TextVector;
import dev.weir.values.batch.Vector;
import dev.weir.values.convert.Casts;
import dev.weir.values.convert.JsonWriter;
import dev.weir.values.convert.Numbers;
import java.math.BigDecimal;
import java.math.BigInteger;

/** Writes the values of a field that has one leaf column. */
record LeafShredder(Type type, ChunkWriter chunk) implements Shredder {
    @Override
    public void writeMissing(int repetition, int definition) {
        chunk.repetitions.add(repetition);
        chunk.definitions.add(definition);
    }

    @Override
    public void write(Object value, int repetition, int definition) {
        chunk.repetitions.add(repetition);
        chunk.definitions.addUsual(1);
        switch (type.kind()) {
            case NULL -> throw Casts.misfit(value, type);
            case BOOLEAN -> add((Boolean) value ? 1 : 0);
            case INT -> add((long) Math.toIntExact((Long) value));
            case LONG -> add((Long) value);
            case FLOAT -> add(Float.floatToIntBits((Float) value));
            case DOUBLE -> add(Double.doubleToLongBits(Numbers.toDouble((Number) value)));
            case DECIMAL -> add(Stored.scaled(value, type));
            case DATE -> add(Stored.days(value));
            case TIME, TIMESTAMP, TIMESTAMPTZ -> add(Stored.count(value, type.scale()));
            case STRING -> add((Text) value);
            case BYTES -> ((ByteValues) chunk.values).add((byte[]) value, 0, ((byte[]) value).length);
            default -> add(JsonWriter.toText(value));
        }
    }

    private void add(long value) {
        ((NumberValues) chunk.values).add(value);
    }

    private void add(Text text) {
        ((ByteValues) chunk.values).add(text.bytes(), text.offset(), text.length());
    }

    private void add(BigDecimal decimal) {
        if (!(chunk.values instanceof WideDecimals wide)) {
            add(Numbers.unscaled(decimal));
        } else if (Numbers.isCompact(decimal)) {
            long digits = Numbers.unscaled(decimal);
            wide.add(digits >> 63, digits);
        } else {
            BigInteger digits = decimal.unscaledValue();
            wide.add(digits.shiftRight(Long.SIZE).longValue(), digits.longValue());
        }
    }

    /**
     * Writes the rows of a top-level column without boxing, if the vector's representation matches the file's and every value is sure to
     * fit.
     *
     * @return false if the fast path does not apply and nothing was written
     */
    boolean writeAll(Vector column, Selection selection) {
        DictionaryVector dictionary = column instanceof DictionaryVector coded ? coded : null;
        if (!((dictionary == null ? column : dictionary.entries()) instanceof FlatVector flat)) {
            return false;
        }
        // These are rows of the flat vector. For a dictionary they are entry ids in no order, which is fine here.
        Selection rows = dictionary == null ? selection : entriesOf(dictionary.ids(), selection);
        byte[] nulls = flat.nulls();
        Selection present = nulls == null ? rows : withoutNulls(rows, nulls);
        if (flat instanceof LongVector longs && fits(longs, present)) {
            long factor = type.is(Type.Kind.DECIMAL) ? Stored.factor(longs, type) : 1;
            if (chunk.values instanceof WideDecimals wide) {
                wide.add(longs.values(), present.rows(), present.count(), factor);
            } else {
                ((NumberValues) chunk.values).add(longs.values(), present.rows(), present.count(), factor);
            }
        } else if (flat instanceof DoubleVector doubles && type.is(Type.Kind.DOUBLE)) {
            ((NumberValues) chunk.values).add(doubles.values(), present.rows(), present.count());
        } else if (!(flat instanceof TextVector texts && type.is(Type.Kind.STRING))) {
            return false;
        } else if (dictionary == null) {
            ((ByteValues) chunk.values).add(texts, present.rows(), present.count());
        } else {
            ((ByteValues) chunk.values).addEntries(texts, dictionary.entryCount(), present.rows(), present.count());
        }
        if (nulls == null || present.count() == rows.count()) {
            chunk.definitions.addUsual(rows.count());
        } else {
            for (int i = 0; i < rows.count(); i++) {
                chunk.definitions.add(nulls[rows.rows()[i]] == 0 ? 1 : 0);
            }
        }
        return true;
    }

    private static Selection entriesOf(int[] ids, Selection rows) {
        if (rows.isDense()) {
            return new Selection(ids, rows.count());
        }
        int[] entries = new int[rows.count()];
        for (int i = 0; i < entries.length; i++) {
            entries[i] = ids[rows.rows()[i]];
        }
        return new Selection(entries, entries.length);
    }

    private static Selection withoutNulls(Selection rows, byte[] nulls) {
        int[] kept = new int[rows.count()];
        int found = 0;
        for (int i = 0; i < kept.length; i++) {
            kept[found] = rows.rows()[i];
            found += nulls[rows.rows()[i]] == 0 ? 1 : 0;
        }
        return new Selection(kept, found);
    }

    private boolean fits(LongVector longs, Selection rows) {
        boolean isWhole = longs.kind() == LongVector.Kind.NUMBER && longs.scale() == 0;
        return switch (type.kind()) {
            case BOOLEAN -> longs.kind() == LongVector.Kind.BOOLEAN;
            case INT -> isWhole && areInts(longs.values(), rows);
            case LONG -> isWhole;
            case DECIMAL -> Stored.fitsAsLongs(longs, rows, type);
            case DATE -> longs.kind() == LongVector.Kind.DATE && areInts(longs.values(), rows);
            case TIME -> longs.kind() == LongVector.Kind.TIME && type.scale() == 9;
            case TIMESTAMP -> longs.kind() == LongVector.Kind.TIMESTAMP && type.scale() == 6;
            case TIMESTAMPTZ -> longs.kind() == LongVector.Kind.TIMESTAMPTZ && type.scale() == 6;
            default -> false;
        };
    }

    private static boolean areInts(long[] values, Selection rows) {
        long differences = 0;
        for (int i = 0; i < rows.count(); i++) {
            long value = values[rows.rows()[i]];
            differences |= value ^ (int) value;
        }
        return differences == 0;
    }
}
