package dev.weir.connectors.xlsx;

import dev.weir.api.Limits;
import dev.weir.api.UserException;
import dev.weir.api.codec.ByteWriter;
import dev.weir.api.value.Text;
import dev.weir.connectors.csv.Quoting;
import dev.weir.values.convert.TextWriter;
import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads a sheet's rows in turn, each as the cells of a row of CSV. Text cells are quoted, and no other cells are. */
final class SheetRows implements Closeable {
    static final int MOST_COLUMNS = 16_384;
    static final int MOST_ROWS = 1_048_576;

    private final String shown;
    private final List<NumberFormat> formats;
    private final boolean countsFrom1904;
    private final boolean isUncalculated;
    private final XmlPart xml;
    private final Optional<SharedStrings> strings;
    private final StringBuilder stored = new StringBuilder();
    private int number;

    /**
     * A row that has values.
     *
     * @param number the row's number, counted from 1
     * @param first the column of its first value, counted from 0
     * @param last the column of its last value
     * @param cells the cells from the first value to the last, with commas between them
     */
    record Row(int number, int first, int last, ByteWriter cells) {}

    /** @param shown the file's name as messages show it */
    SheetRows(Workbook book, String sheet, String shown) throws IOException {
        this.shown = shown;
        this.formats = book.formats();
        this.countsFrom1904 = book.countsFrom1904();
        this.isUncalculated = book.isUncalculated();
        this.xml = book.sheet(sheet);
        try {
            this.strings = book.strings();
        } catch (IOException | RuntimeException e) {
            xml.close();
            throw e;
        }
    }

    /** The next row that has a value, or null at the end. */
    @Nullable
    Row next() throws IOException {
        try {
            while (xml.find("row")) {
                String given = xml.attribute("r");
                int before = number;
                number = given.isEmpty() ? number + 1 : Integer.parseInt(given);
                if (number <= before || number > MOST_ROWS) {
                    throw xml.damaged("row " + number + " is out of order, or past the last that a sheet can have");
                }
                Row row = cells();
                if (row != null) {
                    return row;
                }
            }
        } catch (NumberFormatException e) {
            throw xml.damaged("row " + number + " has a number that is none");
        }
        if (strings.isPresent()) {
            strings.get().verify();
        }
        return null;
    }

    private @Nullable Row cells() throws IOException {
        ByteWriter out = new ByteWriter(256);
        int first = -1;
        int last = -1;
        int column = -1;
        for (int own = xml.depth(); xml.nextWithin(own); ) {
            if (!xml.name().equals("c")) {
                continue;
            }
            column = columnOf(xml.attribute("r"), column);
            int size = out.size();
            for (int gap = first < 0 ? 0 : column - last; gap > 0; gap--) {
                out.writeByte(',');
            }
            int start = out.size();
            cell(column, out);
            if (out.size() == start) {
                out.truncate(size);
            } else {
                first = first < 0 ? column : first;
                last = column;
            }
            if (out.size() > Limits.RECORD_BYTES) {
                throw new UserException("row " + number + " of " + shown + " is longer than the limit of "
                        + (Limits.RECORD_BYTES >> 20) + " MB.");
            }
        }
        return first < 0 ? null : new Row(number, first, last, out);
    }

    /**
     * Returns a cell's column, counted from 0.
     *
     * @param reference the cell's reference, such as {@code AB7}, or empty for the column after {@code before}
     */
    private int columnOf(String reference, int before) {
        int column = 0;
        for (int i = 0; i < reference.length() && reference.charAt(i) >= 'A' && column <= MOST_COLUMNS; i++) {
            column = 26 * column + reference.charAt(i) - 'A' + 1;
        }
        column = reference.isEmpty() ? before + 1 : column - 1;
        if (column <= before || column >= MOST_COLUMNS) {
            throw xml.damaged("the cells of row " + number + " are out of order");
        }
        return column;
    }

    private void cell(int column, ByteWriter out) throws IOException {
        String type = xml.attribute("t");
        String style = xml.attribute("s");
        boolean hasFormula = false;
        boolean hasValue = false;
        stored.setLength(0);
        for (int own = xml.depth(); xml.nextWithin(own); ) {
            switch (xml.name()) {
                case "v" -> {
                    xml.addText(stored);
                    hasValue = stored.length() > 0 || type.equals("str");
                }
                case "is" -> {
                    text(Text.lenient(xml.richText()), out);
                    return;
                }
                case "f" -> hasFormula = true;
                default -> {}
            }
        }
        if (hasValue && !(hasFormula && isUncalculated && "0".contentEquals(stored))) {
            value(type, style.isEmpty() ? 0 : Integer.parseInt(style), out);
        } else if (hasFormula) {
            throw new UserException("column " + (column + 1) + " of row " + number + " in " + shown
                    + " has a formula whose result was never saved. Open the workbook in a spreadsheet, and save it.");
        }
    }

    private void value(String type, int style, ByteWriter out) throws IOException {
        String value = stored.toString();
        switch (type) {
            case "s" ->
                text(
                        strings.orElseThrow(() -> xml.damaged("its texts are missing"))
                                .get(Long.parseLong(value.strip())),
                        out);
            case "str" -> text(Text.lenient(Escapes.remove(value)), out);
            case "b" -> TextWriter.truth(value.equals("1") || value.equals("true"), out);
            // An error such as #DIV/0!, or a date in ISO 8601.
            case "e", "d" -> out.writeAscii(value.replaceAll("[^!-~]|[\",]", "?"));
            default ->
                (style >= 0 && style < formats.size() ? formats.get(style) : NumberFormat.GENERAL)
                        .write(value.strip(), countsFrom1904, out);
        }
    }

    private static void text(Text text, ByteWriter out) {
        if (text.length() > 0) {
            Quoting.writeQuoted(text, out);
        }
    }

    @Override
    public void close() throws IOException {
        org.apache.commons.io.IOUtils.close(xml, strings.orElse(null));
    }
}
