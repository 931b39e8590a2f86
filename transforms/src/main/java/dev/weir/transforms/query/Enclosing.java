package dev.weir.transforms.query;

import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/**
 * What a query can see around it.
 *
 * @param outer the columns of the enclosing queries, the nearest first
 * @param defined the tables that {@code with} has defined, by their names in lower case
 */
record Enclosing(List<Visible> outer, Map<String, Reusable> defined) {

    static final Enclosing NONE = new Enclosing(List.of(), Map.of());

    Enclosing within(Visible nearest) {
        return new Enclosing(Stream.concat(Stream.of(nearest), outer.stream()).toList(), defined);
    }

    Enclosing with(String name, Reusable table) {
        Map<String, Reusable> more = new HashMap<>(defined);
        more.put(name.toLowerCase(Locale.ROOT), table);
        return new Enclosing(outer, more);
    }
}
