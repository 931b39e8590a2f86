package dev.weir.connectors.csv;

import dev.weir.api.codec.ByteWriter;
import dev.weir.connectors.bytes.ByteWindow;
import dev.weir.connectors.input.InputFile;
import dev.weir.connectors.text.TextFiles;
import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;

/** Reads the header of a CSV file without reading its data. */
public final class CsvHeader {
    private CsvHeader() {}

    /** The names of the columns of a file that a sink has written, or none if it is empty. */
    public static List<String> of(InputFile file, char delimiter, boolean quotes, Configuration configuration)
            throws IOException {
        try (ByteWindow window = new TextFiles("UTF-8").open(file, 0, configuration)) {
            CsvScanner scanner = new CsvScanner(
                    window, CsvDialect.of(String.valueOf(delimiter)).inFile(quotes, "", 0));
            return scanner.next()
                    ? IntStream.range(0, scanner.count())
                            .mapToObj(cell -> scanner.text(cell).toString())
                            .distinct()
                            .toList()
                    : List.of();
        }
    }

    /** Returns the bytes before a file's first row of data: its header, and any titles or skipped lines. */
    public static byte[] above(InputFile file, TextFiles text, CsvOptions options, Configuration configuration)
            throws IOException {
        long end = FileStart.of(new FirstRows.Input(file, text, configuration), options)
                .layout()
                .dataStart();
        ByteWriter top = new ByteWriter();
        try (ByteWindow window = text.open(file, 0, configuration)) {
            while (window.offset() < end && window.hasMore()) {
                top.writeByte(window.take());
            }
        }
        return top.toByteArray();
    }

    /** Returns the number of cells in the file's first row, or 0 if the file is empty. */
    public static int width(InputFile file, char delimiter, boolean quotes, Configuration configuration)
            throws IOException {
        try (ByteWindow window = new TextFiles("UTF-8").open(file, 0, configuration)) {
            CsvScanner scanner = new CsvScanner(
                    window, CsvDialect.of(String.valueOf(delimiter)).inFile(quotes, "", 0));
            return scanner.next() ? scanner.count() : 0;
        }
    }
}
