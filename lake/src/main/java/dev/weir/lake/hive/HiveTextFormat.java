package dev.weir.lake.hive;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.api.BadRecordException;
import dev.weir.api.UserException;
import dev.weir.api.codec.ByteWriter;
import dev.weir.api.io.FileSystems;
import dev.weir.api.schema.Field;
import dev.weir.api.schema.Schema;
import dev.weir.api.schema.Type;
import dev.weir.api.value.Text;
import dev.weir.connectors.input.InputFile;
import dev.weir.connectors.typed.Stored;
import dev.weir.connectors.typed.TypedFormat;
import dev.weir.connectors.write.RecordFormat;
import dev.weir.lake.table.TableColumn;
import dev.weir.values.batch.Batch;
import dev.weir.values.batch.Rejects;
import dev.weir.values.batch.Vector;
import dev.weir.values.batch.VectorBuilder;
import dev.weir.values.convert.Values;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.compress.CompressionCodecFactory;
import org.apache.hadoop.mapred.LineRecordReader;

/**
 * Hive's delimited text. Its reader gives every scalar as text, so that the source casts it and rejects a cell that Hive would read as
 * null.
 *
 * @param columns the columns that the files hold, in their order there
 */
record HiveTextFormat(TextDialect dialect, List<TableColumn> columns) implements TypedFormat, RecordFormat {
    /** Returns the column with the type that the reader gives it, in which every scalar but bytes is text. */
    static TableColumn asRead(TableColumn column) {
        return TableColumn.of(TableColumn.NO_ID, column.name(), asText(column.type()));
    }

    private static Type asText(Type type) {
        return switch (type.kind()) {
            case BYTES -> type;
            case ARRAY -> Type.array(asText(type.element()));
            case MAP -> Type.map(asText(type.element()));
            case RECORD ->
                Type.record(new Schema(
                        type.members().fields().stream()
                                .map(member -> new Field(member.name(), asText(member.type())))
                                .toList(),
                        Schema.Extent.CLOSED));
            default -> Type.STRING;
        };
    }

    boolean isSplittable(Path file, Configuration configuration) {
        return dialect.headerLines() == 0 && new CompressionCodecFactory(configuration).getCodec(file) == null;
    }

    @Override
    public String title() {
        return "Hive's delimited text";
    }

    @Override
    public Reader read(InputFile file, long start, long end, Configuration configuration) throws IOException {
        file.requireUnchanged(configuration);
        return new Lines(new LineRecordReader(
                configuration, new org.apache.hadoop.mapred.FileSplit(file.path(), start, end - start, new String[0])));
    }

    private final class Lines implements Reader {
        private final LineRecordReader lines;
        private final List<List<Text>> rows = new ArrayList<>();
        private int batchRows;
        private long linesRead;

        Lines(LineRecordReader lines) {
            this.lines = lines;
        }

        @Override
        public Schema schema() {
            return TableColumn.schemaOf(
                    columns.stream().map(HiveTextFormat::asRead).toList());
        }

        @Override
        public void select(Scan scan) {
            batchRows = scan.batchRows();
        }

        @Override
        public int next() throws IOException {
            rows.clear();
            LongWritable offset = new LongWritable();
            org.apache.hadoop.io.Text line = new org.apache.hadoop.io.Text();
            for (long bytes = 0;
                    rows.size() < batchRows && bytes < Batch.MOST_BYTES && lines.next(offset, line);
                    bytes += line.getLength()) {
                if (++linesRead > dialect.headerLines()) {
                    Text row = new Text(line.copyBytes(), 0, line.getLength());
                    List<Text> cells = dialect.split(row, 0, columns.size() + (dialect.lastTakesRest() ? 0 : 1));
                    if (cells.size() > columns.size()
                            && cells.get(columns.size()).length() > 0
                            && !dialect.dropsExtraCells()) {
                        throw new UserException("the line " + Values.describe(Text.lenient(line.toString()))
                                + " has more cells than the table has columns, so a value may hold the delimiter. To drop such cells as Hive does, set the table's property "
                                + TextDialect.EXTRA_CELLS + " to ignore.");
                    }
                    rows.add(cells);
                }
            }
            return rows.size();
        }

        @Override
        public long position() {
            return linesRead - rows.size();
        }

        /**
         * Returns one column of the batch. A line that ends early has nulls for the rest, as in Hive, which is how a text table gains a
         * column.
         */
        @Override
        public Vector column(int column) {
            VectorBuilder values = new VectorBuilder(rows.size());
            for (int row = 0; row < rows.size(); row++) {
                List<Text> cells = rows.get(row);
                values.set(
                        row,
                        column < cells.size()
                                ? dialect.read(
                                        cells.get(column), columns.get(column).type(), 1)
                                : null);
            }
            return values.build();
        }

        @Override
        public void close() throws IOException {
            lines.close();
        }
    }

    @Override
    public Writer open(Path file, Schema schema, long memory, Configuration configuration) throws IOException {
        FSDataOutputStream out = FileSystems.of(file, configuration).create(file, false);
        ByteWriter line = new ByteWriter();
        for (long header = 0; header < dialect.headerLines(); header++) {
            out.write(
                    (String.join(String.valueOf((char) dialect.separator(0)), schema.names()) + "\n").getBytes(UTF_8));
        }
        return new Writer() {
            @Override
            public long bytes() {
                return out.getPos();
            }

            @Override
            public void write(Batch batch, Rejects rejects) throws IOException {
                for (int i = 0; i < batch.count(); i++) {
                    line.clear();
                    for (int slot = 0; slot < schema.size(); slot++) {
                        try {
                            dialect.write(
                                    batch.column(slot).value(batch.selection().rows()[i]),
                                    schema.field(slot).type(),
                                    1,
                                    line);
                        } catch (BadRecordException e) {
                            rejects.fail(
                                    batch,
                                    batch.selection().rows()[i],
                                    Stored.unwritable(e, schema.field(slot), title()));
                            return;
                        }
                        line.writeByte(slot == schema.size() - 1 ? '\n' : dialect.separator(0));
                    }
                    out.write(line.array(), 0, line.size());
                }
            }

            @Override
            public void finish() throws IOException {
                out.close();
            }

            @Override
            public void close() throws IOException {
                out.close();
            }
        };
    }

    @Override
    public void join(List<Path> parts, Path whole, Configuration configuration) {
        throw new UnsupportedOperationException("A table is a folder");
    }

    @Override
    public long leastMemory(Schema schema) {
        return 1 << 20;
    }
}
