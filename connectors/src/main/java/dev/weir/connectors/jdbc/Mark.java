package dev.weir.connectors.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.api.BadRecordException;
import dev.weir.api.UserException;
import dev.weir.api.io.FileSystems;
import dev.weir.api.io.SourceContext;
import dev.weir.api.schema.Type;
import dev.weir.api.value.Text;
import dev.weir.values.convert.Casts;
import dev.weir.values.convert.JsonValues;
import dev.weir.values.convert.JsonWriter;
import dev.weir.values.convert.Values;
import java.io.IOException;
import java.time.ZoneOffset;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.OptionalLong;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The watermark of an incremental source: how far it has been read. Its file has two lines of JSON. The first has the value, which a user
 * may edit. The second has the {@link Overlap}; without that line, every row up to the value counts as read.
 *
 * @param text what the file holds, or empty
 * @param table the table's name as the user wrote it, or empty for a query
 * @param value the greatest value read from the column, or null if no row has been read
 * @param rowsAtValue how many rows had that value. Only a mark of version 1, which has no overlap, records this
 */
record Mark(
        String path,
        String text,
        String table,
        String column,
        @Nullable Object value,
        OptionalLong rowsAtValue,
        @Nullable Overlap overlap) {
    private static final long VERSION = 2;

    /** The size limit of a mark's file, which is the most that {@link FileSystems#readSmall} reads. */
    private static final int MOST_BYTES = 1 << 20;

    static Mark read(String path, String table, String column, SourceContext context) throws IOException {
        org.apache.hadoop.fs.Path file = FileSystems.qualify(path, context.configuration());
        context.willList(file);
        String text = FileSystems.readSmall(file, context.configuration());
        if (text.isEmpty() && !FileSystems.of(file, context.configuration()).exists(file)) {
            return new Mark(path, text, table, column, null, OptionalLong.empty(), null);
        }
        // A user's editor may have spread the first object over several lines.
        String[] lines = text.split("(?<=})\\s*\\n(?=\\{)", 2);
        try {
            if (JsonValues.parse(Text.lenient(lines[0])) instanceof Map<?, ?> json
                    && json.get("version") instanceof Long version
                    && version >= 1
                    && version <= VERSION
                    && String.valueOf(json.get("column")).equals(column)
                    && (table.isEmpty()
                            || Stream.of("", table).anyMatch(String.valueOf(json.get("table"))::equalsIgnoreCase))) {
                Object value = valueOf(json);
                return new Mark(
                        path,
                        text,
                        table,
                        column,
                        value,
                        json.get("rows") instanceof Long rows ? OptionalLong.of(rows) : OptionalLong.empty(),
                        lines.length > 1 ? overlap(lines[1], value) : null);
            }
        } catch (BadRecordException e) {
            throw new UserException("cannot read the mark in " + path + ": " + e.reason() + ".", e);
        }
        throw new UserException("finds something other than a mark of the column \"" + column + "\""
                + (table.isEmpty() ? "" : " of " + table) + " in " + path + ". Give each source a file of its own.");
    }

    /**
     * Parses the mark's second line. Returns null if its hash of the value does not match, which means that the user has edited the value.
     */
    private static @Nullable Overlap overlap(String line, @Nullable Object value) {
        Map<?, ?> json = Overlap.member(JsonValues.parse(Text.lenient(line)), Map.class);
        Overlap overlap = Overlap.fromJson(json);
        return Overlap.member(json.get("valueHash"), Text.class).equals(hashText(value)) ? overlap : null;
    }

    private static Text hashText(@Nullable Object value) {
        return Text.of(Long.toHexString(Hashes.of(value)));
    }

    /** A value with its type, as JSON to which more members can be added. */
    static Map<String, @Nullable Object> typed(@Nullable Object value) {
        Map<String, @Nullable Object> json = new LinkedHashMap<>();
        json.put("type", Text.of(Values.typeOf(value).toString()));
        json.put("value", value);
        return json;
    }

    static @Nullable Object valueOf(Map<?, ?> json) {
        return Casts.EXACT.cast(json.get("value"), Type.parse(String.valueOf(json.get("type"))), ZoneOffset.UTC);
    }

    /** Returns the file's new text, for when the rows up to {@code greatest} have been read. */
    String at(@Nullable Object greatest, Overlap next) {
        Map<String, @Nullable Object> first = new LinkedHashMap<>();
        first.put("version", VERSION);
        first.put("table", Text.of(table));
        first.put("column", Text.of(column));
        first.putAll(typed(greatest));
        Map<String, @Nullable Object> second = next.toJson();
        second.put("valueHash", hashText(greatest));
        String lines = JsonWriter.toText(first) + "\n" + JsonWriter.toText(second) + "\n";
        if (lines.getBytes(UTF_8).length > MOST_BYTES) {
            throw new UserException("The mark in " + path
                    + " would be larger than 1 MB. Lower `overlap`, or use a column with shorter values.");
        }
        return lines;
    }

    /** Returns advice for an error message on what the user can do when Weir cannot tell which rows are new. */
    String waysOut() {
        return "To go on without those rows, delete the second line of " + path
                + ". To read again from an earlier value, lower the `value` in its first line.";
    }
}
