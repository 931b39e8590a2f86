package dev.weir.connectors.xlsx;

import dev.weir.api.codec.ByteWriter;
import dev.weir.api.io.FileSystems;
import dev.weir.connectors.input.InputFile;
import dev.weir.connectors.text.TextFiles;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.util.ArrayDeque;
import java.util.Deque;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;

/**
 * Presents one sheet of a workbook as the CSV that a spreadsheet would save it as, so that the same rules find its header and its types.
 *
 * @param sheet the sheet's name, or empty for the only visible sheet that has values
 */
public record SheetAsCsv(String sheet) implements TextFiles.Table {
    /**
     * The number of first rows that decide which columns the table has. A later value outside those columns gives its row too many cells.
     */
    private static final int FIRST_ROWS = 100;

    @Override
    public InputStream asCsv(InputFile file, Configuration configuration) throws IOException {
        if (file.isSeekable()) {
            return new Csv(new SheetRows(new Workbook(file, configuration), sheet, file.shown()));
        }
        // A zip's directory is at its end, so copy the stream to a seekable file. Open parts stay readable after the
        // copy is deleted.
        java.nio.file.Path copy = Files.createTempFile("weir-workbook", ".xlsx");
        try (InputStream in = file.content(configuration);
                OutputStream out = Files.newOutputStream(copy)) {
            in.transferTo(out);
            Path path = new Path(copy.toUri());
            return new Csv(new SheetRows(
                    new Workbook(
                            InputFile.of(FileSystems.of(path, configuration).getFileStatus(path)), configuration),
                    sheet,
                    file.shown()));
        } finally {
            Files.delete(copy);
        }
    }

    private static final class Csv extends InputStream {
        private final SheetRows rows;
        private final Deque<SheetRows.Row> ahead = new ArrayDeque<>();
        private final ByteWriter line = new ByteWriter();
        private int first = Integer.MAX_VALUE;
        private int last = -1;
        private int lines;
        private int position;

        Csv(SheetRows rows) {
            this.rows = rows;
        }

        private boolean nextLine() throws IOException {
            for (SheetRows.Row row; lines == 0 && ahead.size() < FIRST_ROWS && (row = rows.next()) != null; ) {
                ahead.add(row);
                first = Math.min(first, row.first());
                last = Math.max(last, row.last());
            }
            SheetRows.Row row = ahead.isEmpty() ? rows.next() : ahead.remove();
            if (row == null) {
                return false;
            }
            line.clear();
            position = 0;
            repeat('\n', row.number() - lines - 1);
            repeat(',', row.first() - first);
            line.write(row.cells().array(), 0, row.cells().size());
            repeat(',', last - row.last());
            line.writeByte('\n');
            lines = row.number();
            return true;
        }

        private void repeat(char character, int times) {
            for (int i = 0; i < times; i++) {
                line.writeByte(character);
            }
        }

        @Override
        public int read() throws IOException {
            return position < line.size() || nextLine() ? line.array()[position++] & 0xFF : -1;
        }

        @Override
        public int read(byte[] buffer, int from, int length) throws IOException {
            if (position == line.size() && !nextLine()) {
                return -1;
            }
            int count = Math.min(length, line.size() - position);
            System.arraycopy(line.array(), position, buffer, from, count);
            position += count;
            return count;
        }

        @Override
        public void close() throws IOException {
            rows.close();
        }
    }
}
