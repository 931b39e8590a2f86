package dev.weir.connectors.xlsx;

import dev.weir.api.value.Text;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A workbook's table of shared strings, which its cells refer to by number. It is read only as far as the cells have needed, and a large
 * table overflows from the heap to a temporary file.
 */
final class SharedStrings implements Closeable {
    private static final int PAGE_BYTES = 4 << 20;
    private static final int PAGES_ON_HEAP = 4;

    private final XmlPart part;

    /** The pages that hold the strings. Each string is stored as its length and then its bytes, within one page. */
    private final List<ByteBuffer> texts = new ArrayList<>();

    /** The pages of an index that holds each string's offset in {@link #texts}, as a long. */
    private final List<ByteBuffer> starts = new ArrayList<>();

    private @Nullable FileChannel file;
    private long count;

    SharedStrings(XmlPart part) {
        this.part = part;
    }

    Text get(long number) throws IOException {
        while (count <= number && part.find("si")) {
            add(Text.lenient(part.richText()));
        }
        if (number < 0 || number >= count) {
            throw part.damaged("it has no text number " + number);
        }
        long start =
                starts.get((int) (number * Long.BYTES / PAGE_BYTES)).getLong((int) (number * Long.BYTES % PAGE_BYTES));
        ByteBuffer page = texts.get((int) (start / PAGE_BYTES));
        byte[] bytes = new byte[page.getInt((int) (start % PAGE_BYTES))];
        page.get((int) (start % PAGE_BYTES) + Integer.BYTES, bytes);
        return new Text(bytes, 0, bytes.length);
    }

    private void add(Text text) throws IOException {
        ByteBuffer page = withRoom(texts, Integer.BYTES + text.length());
        withRoom(starts, Long.BYTES).putLong((texts.size() - 1L) * PAGE_BYTES + page.position());
        page.putInt(text.length()).put(text.bytes(), text.offset(), text.length());
        count++;
    }

    private ByteBuffer withRoom(List<ByteBuffer> pages, int bytes) throws IOException {
        if (pages.isEmpty() || pages.get(pages.size() - 1).remaining() < bytes) {
            pages.add(texts.size() + starts.size() < PAGES_ON_HEAP ? ByteBuffer.allocate(PAGE_BYTES) : pageOnDisk());
        }
        return pages.get(pages.size() - 1);
    }

    private ByteBuffer pageOnDisk() throws IOException {
        if (file == null) {
            file = FileChannel.open(
                    Files.createTempFile("weir-strings", ""),
                    StandardOpenOption.READ,
                    StandardOpenOption.WRITE,
                    StandardOpenOption.DELETE_ON_CLOSE);
        }
        return file.map(FileChannel.MapMode.READ_WRITE, file.size(), PAGE_BYTES);
    }

    /** Reads the rest of the XML part, since its zip checksum is verified only at its end. */
    void verify() throws IOException {
        boolean unused = part.find("");
    }

    @Override
    public void close() throws IOException {
        org.apache.commons.io.IOUtils.close(part, file);
    }
}
