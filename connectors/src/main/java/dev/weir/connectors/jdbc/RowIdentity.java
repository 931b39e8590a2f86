package dev.weir.connectors.jdbc;

import dev.weir.api.schema.Type;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How an incremental source recognises a row: by its value in the incremental column, and by its key or else by all its values.
 *
 * @param columns the names of those columns, with the incremental column first
 * @param kinds the kind of value in each column. A row's fingerprint changes if one of these does
 * @param isKey whether the columns are a key, so that a row is still recognised after an edit
 */
record RowIdentity(List<String> columns, List<String> kinds, boolean isKey) implements Serializable {
    /** The kind of whole numbers and decimals, whose hashes do not depend on their types. */
    private static final String NUMBER = "number";

    /** The hash of a row's value in the incremental column, and the hash of its values in the identity's other columns. */
    record Fingerprint(long value, long others) implements Serializable {
        static final int BYTES = 2 * Long.BYTES;

        /** The same row's fingerprint where the incremental column is the whole key. */
        Fingerprint ofValueAlone() {
            return new Fingerprint(value, Hashes.of(List.of()));
        }
    }

    /** @param key the columns of the key, or none if the rows have no key */
    static RowIdentity of(SourceRows rows, String incremental, List<String> key) {
        Stream<String> others = key.isEmpty() ? rows.columns().stream().map(JdbcColumn::name) : key.stream();
        List<String> columns =
                Stream.concat(Stream.of(incremental), others).distinct().toList();
        return new RowIdentity(
                columns, columns.stream().map(name -> kind(rows.column(name))).toList(), !key.isEmpty());
    }

    private static String kind(JdbcColumn column) {
        return column.type().isExact() ? NUMBER : column.type().toString();
    }

    /** Returns the first of the identity's columns that the rows no longer have, or have with another kind of value. */
    Optional<String> columnLostFrom(SourceRows rows) {
        return IntStream.range(0, columns.size())
                .filter(i -> rows.slotOf(columns.get(i)) < 0
                        || !kind(rows.column(columns.get(i))).equals(kinds.get(i)))
                .mapToObj(columns::get)
                .findFirst();
    }

    boolean isValueAlone() {
        return isKey && columns.size() == 1;
    }

    /** Returns the first key column other than the incremental one, if it holds numbers. New rows usually have its greatest values. */
    Optional<String> numberedBy() {
        return isKey && columns.size() > 1 && kinds.get(1).equals(NUMBER)
                ? Optional.of(columns.get(1))
                : Optional.empty();
    }

    /**
     * Returns the integer column to checksum: {@link #numberedBy} if possible, or else the incremental column. It is empty if neither is
     * one.
     */
    Optional<String> summedBy(SourceRows rows) {
        return Stream.concat(numberedBy().stream(), Stream.of(columns.get(0)))
                .filter(name -> rows.column(name).type().is(Type.Kind.INT)
                        || rows.column(name).type().is(Type.Kind.LONG))
                .findFirst();
    }

    /** Returns a function that computes the fingerprint of a row of this source. */
    Function<@Nullable Object[], Fingerprint> bind(SourceRows rows) {
        int[] slots = columns.stream().mapToInt(rows::slotOf).toArray();
        return row -> {
            List<@Nullable Object> others = new ArrayList<>();
            for (int i = 1; i < slots.length; i++) {
                others.add(row[slots[i]]);
            }
            return new Fingerprint(Hashes.of(row[slots[0]]), Hashes.of(others));
        };
    }
}
