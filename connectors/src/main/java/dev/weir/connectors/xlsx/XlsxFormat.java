package dev.weir.connectors.xlsx;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.api.UserException;
import dev.weir.api.codec.ByteWriter;
import dev.weir.api.io.FileSystems;
import dev.weir.api.schema.Schema;
import dev.weir.api.value.Text;
import dev.weir.connectors.write.RecordFormat;
import dev.weir.values.batch.Batch;
import dev.weir.values.batch.Rejects;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.IntFunction;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;
import java.util.zip.ZipOutputStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/** Writes a workbook of one sheet. Each row is one line of the sheet's XML and does not give its own number, so that parts are joined by copying lines. */
public record XlsxFormat(List<String> names, String sheet, boolean hasHeader) implements RecordFormat {
    private static final String SHEET_PART = "xl/worksheets/sheet1.xml";
    private static final String DECLARATION = "<?xml version=\"1.0\" encoding=\"UTF-8\" standalone=\"yes\"?>\n";
    private static final String SCHEMAS = "http://schemas.openxmlformats.org/";
    private static final String MAIN = SCHEMAS + "spreadsheetml/2006/main";
    private static final String LINKS = SCHEMAS + "officeDocument/2006/relationships";
    private static final int BUFFER_BYTES = 64 << 10;

    /** @throws UserException if a workbook cannot have that many columns, or such a sheet */
    public XlsxFormat {
        if (names.size() > SheetRows.MOST_COLUMNS) {
            throw new UserException(
                    "gets " + names.size() + " fields, and a sheet holds " + SheetRows.MOST_COLUMNS + ".");
        } else if (!sheet.matches("(?!')[^\\\\/?*:\\[\\]\\p{Cntrl}]+(?<!')") || sheet.length() > 31) {
            throw new UserException("needs 1 to 31 characters as its `sheet`, and none of \\ / ? * : [ ].");
        }
    }

    @Override
    public long leastMemory(Schema schema) {
        return 1 << 20;
    }

    @Override
    public Writer open(Path file, Schema schema, long memory, Configuration configuration) throws IOException {
        return new Book(FileSystems.of(file, configuration).create(file, false));
    }

    @Override
    public void join(List<Path> parts, Path whole, Configuration configuration) throws IOException {
        FileSystem system = FileSystems.of(whole, configuration);
        try (Book book = new Book(system.create(whole, false))) {
            for (Path part : parts) {
                try (ZipInputStream in = new ZipInputStream(new BufferedInputStream(system.open(part), BUFFER_BYTES))) {
                    while (!in.getNextEntry().getName().equals(SHEET_PART)) {
                        in.closeEntry();
                    }
                    Iterator<String> rows = new BufferedReader(new InputStreamReader(in, UTF_8), BUFFER_BYTES)
                            .lines()
                            .filter(line -> line.startsWith("<row>"))
                            .skip(hasHeader ? 1 : 0)
                            .iterator();
                    while (rows.hasNext()) {
                        book.buffer.write(Text.of(rows.next()));
                        book.endRow();
                    }
                }
            }
            book.finish();
        }
    }

    private Map<String, String> fixedParts() {
        String type = "application/vnd.openxmlformats-officedocument.spreadsheetml.";
        String link = "<Relationship Id=\"%s\" Type=\"" + LINKS + "/%s\" Target=\"%s\"/>";
        String links = "<Relationships xmlns=\"" + SCHEMAS + "package/2006/relationships\">%s</Relationships>";
        String override = "<Override PartName=\"/%s\" ContentType=\"" + type + "%s+xml\"/>";
        return new TreeMap<>(Map.of(
                "[Content_Types].xml",
                        "<Types xmlns=\"" + SCHEMAS
                                + "package/2006/content-types\"><Default Extension=\"rels\" ContentType=\"application/vnd.openxmlformats-package.relationships+xml\"/><Default Extension=\"xml\" ContentType=\"application/xml\"/>"
                                + override.formatted("xl/workbook.xml", "sheet.main")
                                + override.formatted(SHEET_PART, "worksheet")
                                + override.formatted("xl/styles.xml", "styles") + "</Types>",
                "_rels/.rels", links.formatted(link.formatted("rId1", "officeDocument", "xl/workbook.xml")),
                "xl/_rels/workbook.xml.rels",
                        links.formatted(link.formatted("rId1", "worksheet", "worksheets/sheet1.xml")
                                + link.formatted("rId2", "styles", "styles.xml")),
                "xl/styles.xml", "<styleSheet xmlns=\"" + MAIN + "\">" + CellXml.STYLES + "</styleSheet>",
                "xl/workbook.xml",
                        "<workbook xmlns=\"" + MAIN + "\" xmlns:r=\"" + LINKS + "\"><sheets><sheet name=\""
                                + Escapes.add(sheet) + "\" sheetId=\"1\" r:id=\"rId1\"/></sheets></workbook>"));
    }

    private final class Book implements Writer {
        private final FSDataOutputStream file;
        private final ZipOutputStream zip;
        private final ByteWriter buffer = new ByteWriter();
        private int rows;

        Book(FSDataOutputStream file) throws IOException {
            this.file = file;
            zip = new ZipOutputStream(new BufferedOutputStream(file, BUFFER_BYTES));
            zip.setLevel(Deflater.BEST_SPEED);
            for (Map.Entry<String, String> part : fixedParts().entrySet()) {
                begin(part.getKey(), part.getValue());
            }
            // At the usual width, a spreadsheet would show a timestamp as ####.
            begin(
                    SHEET_PART,
                    "<worksheet xmlns=\"" + MAIN
                            + "\"><sheetFormatPr defaultColWidth=\"19\" defaultRowHeight=\"15\"/><sheetData>\n");
            if (hasHeader) {
                row(column -> Text.of(names.get(column)));
            }
        }

        private void begin(String part, String xml) throws IOException {
            zip.putNextEntry(new ZipEntry(part));
            zip.write((DECLARATION + xml).getBytes(UTF_8));
        }

        @Override
        public void write(Batch batch, Rejects rejects) throws IOException {
            for (int i = 0; i < batch.count(); i++) {
                int row = batch.selection().rows()[i];
                int start = buffer.size();
                try {
                    row(column -> batch.column(column).value(row));
                } catch (UserException e) {
                    buffer.truncate(start);
                    rejects.fail(batch, row, e);
                }
            }
        }

        private void row(IntFunction<@Nullable Object> values) throws IOException {
            buffer.writeAscii("<row>");
            for (int column = 0; column < names.size(); column++) {
                CellXml.write(values.apply(column), buffer);
            }
            buffer.writeAscii("</row>");
            endRow();
        }

        private void endRow() throws IOException {
            if (++rows > SheetRows.MOST_ROWS) {
                throw new UserException(
                        "a sheet holds at most " + SheetRows.MOST_ROWS
                                + " rows, and there are more. Write CSV or Parquet, or a folder of workbooks with `partition-by`.");
            }
            buffer.writeByte('\n');
            if (buffer.size() >= BUFFER_BYTES) {
                zip.write(buffer.array(), 0, buffer.size());
                buffer.clear();
            }
        }

        @Override
        public long bytes() {
            return file.getPos();
        }

        @Override
        public void finish() throws IOException {
            buffer.writeAscii("</sheetData></worksheet>");
            zip.write(buffer.array(), 0, buffer.size());
            zip.close();
        }

        @Override
        public void close() throws IOException {
            zip.close();
        }
    }
}
