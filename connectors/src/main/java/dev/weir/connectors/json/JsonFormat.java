package dev.weir.connectors.json;

import dev.weir.api.value.RawJson;
import dev.weir.api.value.Text;
import dev.weir.connectors.input.Compression;
import dev.weir.connectors.write.ColumnText;
import dev.weir.connectors.write.RowWriter;
import dev.weir.connectors.write.TextFormat;
import dev.weir.values.batch.Batch;
import dev.weir.values.batch.DoubleVector;
import dev.weir.values.batch.FlatVector;
import dev.weir.values.batch.LongVector;
import dev.weir.values.batch.TextVector;
import dev.weir.values.batch.Vector;
import dev.weir.values.convert.JsonWriter;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;

/**
 * Writes one JSON object on each line, as JSON Lines or as the elements of one array. A null field is written as null, and an absent one is
 * left out.
 */
public final class JsonFormat extends TextFormat {
    private static final long serialVersionUID = 1;

    /** Each field's name as JSON, with a comma before it and a colon after it. */
    private final Text[] keys;

    private final boolean array;

    public JsonFormat(List<String> names, boolean array, Compression compression) throws IOException {
        super(array ? "[\n" : "", array ? ",\n" : "", array ? "\n]\n" : "", compression);
        this.keys = names.stream()
                .map(name -> Text.of("," + JsonWriter.toText(Text.of(name)) + ":"))
                .toArray(Text[]::new);
        this.array = array;
    }

    @Override
    protected Function<Batch, RowWriter> records() {
        ColumnText[] columns = new ColumnText[keys.length];
        Arrays.setAll(columns, slot -> new ColumnText(column -> members(keys[slot], column)));
        return batch -> new JsonRecords(batch, keys, columns, array);
    }

    /** Writes a column's key and value, or nothing in a row that lacks the field. */
    private static RowWriter members(Text key, Vector column) {
        RowWriter general = (row, out) -> {
            Object content = column.content(row);
            if (!RawJson.isAbsent(content)) {
                out.write(key);
                JsonWriter.write(content, out);
            }
        };
        if (!(column instanceof FlatVector flat) || flat instanceof DoubleVector) {
            return general;
        }
        RowWriter values = flat instanceof LongVector longs ? values(longs) : strings((TextVector) flat);
        return (row, out) -> {
            if (flat.isNull(row)) {
                general.write(row, out);
            } else {
                out.write(key);
                values.write(row, out);
            }
        };
    }

    private static RowWriter values(LongVector column) {
        RowWriter values = RowWriter.of(column);
        if (column.kind() == LongVector.Kind.NUMBER || column.kind() == LongVector.Kind.BOOLEAN) {
            return values;
        }
        return (row, out) -> {
            out.writeByte('"');
            values.write(row, out);
            out.writeByte('"');
        };
    }

    private static RowWriter strings(TextVector column) {
        return (row, out) -> {
            int start = column.starts()[row];
            JsonWriter.string(column.arrays()[row], start, start + column.lengths()[row], out);
        };
    }
}
