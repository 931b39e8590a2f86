package dev.weir.connectors.parquet;

import org.apache.parquet.column.Encoding;
import org.apache.parquet.column.page.DictionaryPage;

/**
 * Decides, page by page, whether a column chunk goes on using its dictionary. It stops for good once the dictionary has grown too large,
 * or if it does not make the first page smaller.
 */
final class DictionaryChoice {
    /** The deprecated name of the dictionary encoding, which is used because every reader knows it. */
    @SuppressWarnings("deprecation")
    static final Encoding ENCODING = Encoding.PLAIN_DICTIONARY;

    private final int mostBytes;
    private boolean isInUse = true;
    private int entries;
    private int bytes;

    DictionaryChoice(int mostBytes) {
        this.mostBytes = mostBytes;
    }

    boolean isInUse() {
        return isInUse;
    }

    /** How many of the dictionary's first entries the pages so far have used. */
    int entries() {
        return entries;
    }

    /**
     * Writes a page as dictionary ids and returns true, or else writes nothing, abandons the dictionary and returns false.
     *
     * @param entriesNow how many entries the dictionary has including this page's; {@code bytesNow} is their size
     * @param plainBytes the page's size without a dictionary
     */
    boolean write(int[] ids, int count, int entriesNow, int bytesNow, long plainBytes, PageBuffer out) {
        int start = out.size;
        isInUse = bytesNow <= mostBytes;
        if (isInUse) {
            int width = RunLengthEncoder.widthOf(Math.max(0, entriesNow - 1));
            out.reserve(1)[out.size++] = (byte) width;
            RunLengthEncoder.write(ids, count, width, out);
            isInUse = entries > 0 || (long) bytesNow + out.size - start < plainBytes;
        }
        if (isInUse) {
            entries = entriesNow;
            bytes = bytesNow;
        } else {
            out.size = start;
        }
        return isInUse;
    }

    /** @param plain the entries in the plain encoding. Those that no page has used are left out */
    DictionaryPage page(PageBuffer plain) {
        plain.size = bytes;
        return new DictionaryPage(plain.asInput(), entries, ENCODING);
    }

    /** Returns a new choice, with the same size limit, for the next column chunk. */
    DictionaryChoice next() {
        return new DictionaryChoice(mostBytes);
    }
}
