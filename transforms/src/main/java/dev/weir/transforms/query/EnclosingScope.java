package dev.weir.transforms.query;

import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/**
 * The names that a query can use from the queries that enclose it.
 *
 * @param outer the columns of the enclosing queries, the nearest first
 * @param defined the tables that {@code with} has defined, by their names in lower case
 */
record EnclosingScope(List<VisibleColumns> outer, Map<String, ReusableQuery> defined) {

    static final EnclosingScope NONE = new EnclosingScope(List.of(), Map.of());

    EnclosingScope within(VisibleColumns nearest) {
        return new EnclosingScope(
                Stream.concat(Stream.of(nearest), outer.stream()).toList(), defined);
    }

    EnclosingScope with(String name, ReusableQuery table) {
        Map<String, ReusableQuery> more = new HashMap<>(defined);
        more.put(name.toLowerCase(Locale.ROOT), table);
        return new EnclosingScope(outer, more);
    }
}
