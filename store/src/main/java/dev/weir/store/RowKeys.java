package dev.weir.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;

/** The keys of a table's rows: texts in UTF-8, each ended by a zero byte. */
public final class RowKeys {
    private static final int SCAN_ROWS = 1000;

    private RowKeys() {}

    /** Takes the rows of a scan. */
    public interface Visitor {
        void visit(List<Table.Row> rows) throws IOException;
    }

    public static byte[] of(String... parts) {
        return (String.join("\0", parts) + '\0').getBytes(UTF_8);
    }

    public static List<String> parts(byte[] key) {
        return List.of(new String(key, 0, key.length - 1, UTF_8).split("\0", -1));
    }

    /** Returns a key prefix without the final zero byte, so that it also matches keys whose last part continues past the given text. */
    public static byte[] starting(String... parts) {
        return String.join("\0", parts).getBytes(UTF_8);
    }

    /** The first key after this one. */
    public static byte[] next(byte[] key) {
        return Arrays.copyOf(key, key.length + 1);
    }

    /** Encodes a non-negative number as a text such that larger numbers sort first. */
    public static String descending(long number) {
        return HexFormat.of().toHexDigits(Long.MAX_VALUE - number);
    }

    /** Visits the rows whose keys have a prefix, some at a time. The empty prefix stands for all. */
    public static void scan(Table table, byte[] prefix, Visitor visitor) throws IOException {
        byte[] from = prefix.length == 0 ? new byte[] {0} : prefix;
        byte[] to = prefix.length == 0 ? new byte[] {-1} : Table.after(prefix);
        List<Table.Row> rows;
        do {
            rows = table.scan(from, to, SCAN_ROWS);
            visitor.visit(rows);
            from = rows.isEmpty() ? to : next(rows.get(rows.size() - 1).key());
        } while (rows.size() == SCAN_ROWS);
    }

    public static List<Table.Row> scan(Table table, byte[] prefix) throws IOException {
        List<Table.Row> all = new ArrayList<>();
        scan(table, prefix, all::addAll);
        return all;
    }
}
