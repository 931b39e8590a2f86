package dev.weir.connectors.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.api.UserException;
import dev.weir.api.io.Source;
import dev.weir.connectors.bytes.ByteWindow;
import dev.weir.connectors.input.FileSplit;
import dev.weir.connectors.input.InputFile;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Serializable;
import java.nio.charset.Charset;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CodingErrorAction;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.input.BOMInputStream;
import org.apache.commons.io.input.ReaderInputStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.BlockLocation;
import org.apache.hadoop.fs.FSDataInputStream;
import org.jspecify.annotations.Nullable;

/**
 * Opens files as UTF-8 bytes, whatever their encoding and compression, and cuts them into splits.
 *
 * @param table the converter that presents the files as CSV, or null if they are text already
 */
public record TextFiles(String encoding, @Nullable Table table) implements Serializable {
    /** The factor by which the size of a {@link Table}'s file is multiplied to estimate the work of reading it. */
    private static final int TABLE_EXPANSION = 20;

    /** Presents a file that is not text, such as a workbook, as CSV in UTF-8, with one CSV row for each row of the file. */
    public interface Table extends Serializable {
        InputStream asCsv(InputFile file, Configuration configuration) throws IOException;
    }

    public TextFiles(String encoding) {
        this(encoding, null);
    }

    /** @throws UserException if Java knows no such encoding */
    public TextFiles {
        try {
            Charset.forName(encoding);
        } catch (IllegalArgumentException e) {
            throw new UserException(
                    "has the unknown encoding \"" + encoding + "\". Some are UTF-8, windows-1252 and UTF-16.", e);
        }
    }

    /** A window that starts at the offset, or after the byte order mark if that is later. */
    public ByteWindow open(InputFile file, long offset, Configuration configuration) throws IOException {
        InputStream in = table == null || file.substitute() != null
                ? file.content(configuration)
                : table.asCsv(file, configuration);
        try {
            BOMInputStream marked = marked(in);
            Charset charset = charset(marked);
            if (charset.equals(UTF_8)) {
                int mark = marked.hasBOM() ? marked.getBOM().length() : 0;
                long start = Math.max(offset, mark);
                if (in instanceof FSDataInputStream seekable) {
                    seekable.seek(start);
                    return new ByteWindow(in, start, false);
                }
                org.apache.commons.io.IOUtils.skipFully(marked, start - mark);
                return new ByteWindow(marked, start, false);
            }
            CharsetDecoder decoder = charset.newDecoder()
                    .onMalformedInput(CodingErrorAction.REPLACE)
                    .onUnmappableCharacter(CodingErrorAction.REPLACE)
                    .replaceWith(ByteWindow.UNDECODED);
            InputStream recoded = ReaderInputStream.builder()
                    .setReader(new InputStreamReader(marked, decoder))
                    .setCharset(UTF_8)
                    .get();
            recoded.skipNBytes(offset);
            return new ByteWindow(recoded, offset, true);
        } catch (IOException | RuntimeException e) {
            in.close();
            throw e;
        }
    }

    private static BOMInputStream marked(InputStream in) throws IOException {
        return BOMInputStream.builder()
                .setInputStream(in)
                .setByteOrderMarks(
                        ByteOrderMark.UTF_8,
                        ByteOrderMark.UTF_16LE,
                        ByteOrderMark.UTF_16BE,
                        ByteOrderMark.UTF_32LE,
                        ByteOrderMark.UTF_32BE)
                .get();
    }

    private Charset charset(BOMInputStream marked) throws IOException {
        return Charset.forName(marked.hasBOM() ? marked.getBOMCharsetName() : encoding);
    }

    /** Cuts each file into equal splits. Only uncompressed UTF-8 can be read from the middle, so any other file is one split. */
    public List<Source.Split> splits(List<InputFile> files, long splitBytes, Configuration configuration)
            throws IOException {
        List<Source.Split> splits = new ArrayList<>();
        Map<InputFile, BlockLocation[]> located = FileSplit.locate(files, configuration);
        for (InputFile file : files) {
            boolean splittable =
                    file.length() > splitBytes && table == null && file.isSeekable() && isUtf8(file, configuration);
            FileSplit.cut(
                    file,
                    splittable ? splitBytes : Long.MAX_VALUE,
                    table == null ? file.expansion() : TABLE_EXPANSION,
                    located,
                    splits);
        }
        return splits;
    }

    private boolean isUtf8(InputFile file, Configuration configuration) throws IOException {
        try (BOMInputStream in = marked(file.open(configuration))) {
            return charset(in).equals(UTF_8);
        }
    }

    /** Describes an offset for a message, as "line N", or as "row N" in a {@link Table}. */
    String place(InputFile file, long offset, Configuration configuration) throws IOException {
        long line = 1;
        try (ByteWindow window = open(file, 0, configuration)) {
            int previous = 0;
            boolean inCell = false;
            while (window.offset() < offset) {
                int next = window.take();
                if (next < 0) {
                    break;
                }
                inCell ^= table != null && next == '"';
                line += !inCell && (next == '\r' || (next == '\n' && previous != '\r')) ? 1 : 0;
                previous = next;
            }
        }
        return (table == null ? "line " : "row ") + line;
    }
}
