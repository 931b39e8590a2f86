package dev.weir.transforms.query;

import static java.util.Objects.requireNonNull;

import dev.weir.transforms.relational.Column;
import dev.weir.transforms.relational.ColumnPool;
import dev.weir.transforms.relational.Relation;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A query that may be used several times. It is computed once, unless it uses an enclosing query's columns. */
final class ReusableQuery {

    private final Supplier<BoundQuery> binding;
    private final ColumnPool pool;
    private @Nullable BoundQuery shared;

    ReusableQuery(Supplier<BoundQuery> binding, ColumnPool pool) {
        this.binding = binding;
        this.pool = pool;
    }

    /** Returns the query for one more use, with columns that no other use has. */
    BoundQuery use() {
        BoundQuery known = shared;
        BoundQuery bound = known == null ? binding.get() : known;
        if (known == null && !bound.relation().free().isEmpty()) {
            return bound;
        }
        shared = bound;
        List<Column> from = bound.columns().stream().distinct().toList();
        // The first use keeps the definition's columns, so that the definition can be inlined if this is the only use.
        List<Column> own = known == null ? from : pool.copy(from);
        Map<Column, Column> columns = new HashMap<>();
        IntStream.range(0, from.size()).forEach(i -> columns.put(from.get(i), own.get(i)));
        return bound.with(
                new Relation.Reference(bound.relation(), from, own),
                bound.columns().stream()
                        .map(column -> requireNonNull(columns.get(column)))
                        .toList());
    }
}
