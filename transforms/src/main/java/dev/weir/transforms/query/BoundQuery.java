package dev.weir.transforms.query;

import dev.weir.api.schema.Schema;
import dev.weir.transforms.relational.Column;
import dev.weir.transforms.relational.Relation;
import java.util.List;
import java.util.stream.IntStream;

/**
 * A query or a table whose names have been resolved.
 *
 * @param extent whether its rows may have columns beside those listed, as JSON records may
 */
record BoundQuery(Relation relation, List<Output> outputs, Schema.Extent extent) {

    /**
     * Returns a placeholder for a query or table that has an error. Its columns are unknown, so references to them cause no more errors.
     */
    static BoundQuery unknown() {
        return new BoundQuery(new Relation.OneRow(), List.of(), Schema.Extent.UNKNOWN);
    }

    /** A column of the relation under the name that it has here. */
    record Output(String name, Column column) {}

    List<Column> columns() {
        return outputs.stream().map(Output::column).toList();
    }

    BoundQuery with(Relation other) {
        return new BoundQuery(other, outputs, extent);
    }

    /** Returns a query with the same output names for the columns of another relation, which correspond by position. */
    BoundQuery with(Relation other, List<Column> columns) {
        return new BoundQuery(
                other,
                IntStream.range(0, outputs.size())
                        .mapToObj(i -> new Output(outputs.get(i).name(), columns.get(i)))
                        .toList(),
                extent);
    }
}
