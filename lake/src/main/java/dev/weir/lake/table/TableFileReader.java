package dev.weir.lake.table;

import dev.weir.api.schema.Schema;
import dev.weir.connectors.typed.TypedFormat;
import dev.weir.connectors.typed.Unsupported;
import dev.weir.values.batch.ConstantVector;
import dev.weir.values.batch.FieldRange;
import dev.weir.values.batch.LongVector;
import dev.weir.values.batch.Selection;
import dev.weir.values.batch.Vector;
import dev.weir.values.batch.VectorBuilder;
import java.io.IOException;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.IntFunction;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The reader of a {@link TableFileFormat}. A column whose type the file shares with the table is passed on as the file's reader decodes it. */
final class TableFileReader implements TypedFormat.Reader {
    private static final Pattern UNNAMED = Pattern.compile("_col[0-9]+");

    private final TypedFormat.Reader stored;
    private final TableFileFormat table;
    private final List<LoadedDeletes> deletes;
    private final List<Source> sources;

    /** For each of the deletes, the sources of the columns that it compares. */
    private final List<List<Source>> compared;

    /** The file's columns that have been decoded for the current batch. Its reader decodes each only once. */
    private final @Nullable Vector[] decoded;

    private int rows;

    record LoadedDeletes(List<TableColumn> compared, Deletes.Filter filter) {}

    /**
     * Where a column's values come from.
     *
     * @param slot the file's column, or -1 if the value is the constant
     */
    private record Source(
            TableColumn column,
            int slot,
            ColumnMapping.@Nullable Conversion conversion,
            @Nullable Object constant) {
        boolean isAsStored() {
            return slot >= 0 && conversion == null;
        }
    }

    TableFileReader(TypedFormat.Reader stored, TableFileFormat table, List<LoadedDeletes> deletes) {
        this.stored = stored;
        this.table = table;
        this.deletes = deletes;
        // Hive turns a local time into an instant by its own zone, which it notes in the file.
        ZoneId zone = stored.metadata("writer.time.zone")
                .map(id -> ZoneId.of(id, ZoneId.SHORT_IDS))
                .orElse(table.zone());
        ColumnMapping mapping = new ColumnMapping(stored.fieldIds(), zone);
        this.sources = table.columns().stream()
                .map(column -> sourceOf(column, mapping))
                .toList();
        this.compared = deletes.stream()
                .map(each -> each.compared().stream()
                        .map(column -> sourceOf(column, mapping))
                        .toList())
                .toList();
        this.decoded = new Vector[stored.schema().size()];
        if (mapping.ids().isEmpty()
                && table.columns().stream()
                        .allMatch(column -> column.storedNames().isEmpty() || column.id() < TableColumn.NO_ID)) {
            throw new Unsupported("it has no field ids, and its table has no mapping of names to ids");
        }
    }

    private Source sourceOf(TableColumn column, ColumnMapping mapping) {
        if (column.id() < TableColumn.NO_ID) {
            return new Source(column, -1, null, table.number());
        } else if (table.data().constants().containsKey(column.name())
                && table.columns().contains(column)) {
            return new Source(column, -1, null, table.data().constants().get(column.name()));
        }
        Schema fields = stored.schema();
        // Old versions of Hive give an ORC file's columns no names, and read them by position.
        boolean isUnnamed = column.id() == TableColumn.NO_ID
                && fields.names().stream()
                        .allMatch(name -> UNNAMED.matcher(name).matches());
        int slot = isUnnamed ? table.columns().indexOf(column) : mapping.find(column, fields, List.of());
        return slot < 0 || slot >= fields.size()
                ? new Source(column, -1, null, column.initial())
                : new Source(
                        column,
                        slot,
                        mapping.conversion(
                                fields.field(slot).type(),
                                column,
                                List.of(fields.field(slot).name())),
                        null);
    }

    @Override
    public Schema schema() {
        return TableColumn.schemaOf(table.columns());
    }

    @Override
    public void select(TypedFormat.Scan scan) throws IOException {
        stored.select(new TypedFormat.Scan(
                slotsOf(scan.needed()),
                slotsOf(scan.used()),
                scan.batchRows(),
                (count, ranges) -> scan.skipper().skips(count, column -> rangeOf(column, ranges))));
    }

    private BitSet slotsOf(BitSet columns) {
        BitSet slots = new BitSet();
        Stream.concat(columns.stream().mapToObj(sources::get), compared.stream().flatMap(List::stream))
                .filter(source -> source.slot() >= 0)
                .forEach(source -> slots.set(source.slot()));
        return slots;
    }

    private FieldRange rangeOf(int column, IntFunction<FieldRange> ranges) {
        Source source = sources.get(column);
        return source.isAsStored()
                ? ranges.apply(source.slot())
                : table.data().range(source.column().name());
    }

    @Override
    public FieldRange range(int column) {
        return rangeOf(column, stored::range);
    }

    @Override
    public int next() throws IOException {
        Arrays.fill(decoded, null);
        rows = stored.next();
        return rows;
    }

    @Override
    public long position() {
        return stored.position();
    }

    @Override
    public Selection live(int count) throws IOException {
        Selection live = Selection.first(count);
        for (int index = 0; index < deletes.size(); index++) {
            List<Vector> values = new ArrayList<>();
            for (Source source : compared.get(index)) {
                values.add(read(source));
            }
            live = deletes.get(index).filter().keep(live, position(), values);
        }
        return live;
    }

    @Override
    public Vector column(int column) throws IOException {
        return read(sources.get(column));
    }

    private Vector read(Source source) throws IOException {
        if (source.column().id() == TableColumn.POSITION.id()) {
            long[] positions = new long[rows];
            long first = position();
            Arrays.setAll(positions, row -> first + row);
            return new LongVector(LongVector.Kind.NUMBER, positions, null);
        } else if (source.slot() < 0) {
            return new ConstantVector(source.constant());
        }
        Vector values = decoded[source.slot()];
        if (values == null) {
            values = stored.column(source.slot());
            decoded[source.slot()] = values;
        }
        ColumnMapping.Conversion conversion = source.conversion();
        if (conversion == null) {
            return values;
        }
        VectorBuilder converted = new VectorBuilder(rows);
        for (int row = 0; row < rows; row++) {
            converted.set(row, conversion.applyToNullable(values.value(row)));
        }
        return converted.build();
    }

    @Override
    public @Nullable Vector member(int column, List<String> path) throws IOException {
        return sources.get(column).isAsStored()
                ? stored.member(sources.get(column).slot(), path)
                : null;
    }

    @Override
    public void close() throws IOException {
        stored.close();
    }
}
