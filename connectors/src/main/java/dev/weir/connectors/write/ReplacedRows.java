package dev.weir.connectors.write;

import dev.weir.api.BadRecordException;
import dev.weir.api.UserException;
import dev.weir.api.event.Event;
import dev.weir.api.event.EventMetadata;
import dev.weir.api.plugin.Expression;
import dev.weir.api.plugin.StageContext;
import dev.weir.api.schema.Schema;
import dev.weir.expressions.bind.RecordScope;
import dev.weir.expressions.eval.Node;
import dev.weir.values.batch.Batch;
import dev.weir.values.batch.RowErrors;
import dev.weir.values.batch.Selection;
import dev.weir.values.convert.Values;
import java.io.Serializable;
import java.time.Instant;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A sink's {@code replace-where}: the condition that picks the rows to replace, and that every new row must meet. */
public record ReplacedRows(Node condition, Schema schema) implements Serializable {
    /** @param schema the destination's columns, in the order in which the sink's batches have them */
    public static ReplacedRows bind(Expression where, Schema schema, StageContext context) {
        return new ReplacedRows(new RecordScope(context, schema).condition(where), schema);
    }

    /**
     * Reports an error if the condition uses a field that is not a partition field. Those are the first {@code storedFields} of the schema.
     */
    public void requireOnlyPartitions(int storedFields, StageContext context) {
        int first = condition.slots().nextSetBit(0);
        if (first >= 0 && first < storedFields) {
            context.error(
                    context.locate("replace-where"),
                    "can replace only whole partitions here, and \""
                            + schema.field(first).name()
                            + "\" is not one of the fields that it is partitioned by. An Iceberg table can replace by any condition.");
        }
    }

    /** @param values one for each of the schema's fields. Those that the condition does not use may be null */
    public boolean matches(@Nullable Object[] values) {
        try {
            return condition.holds(new Event(schema.shape(), values, EventMetadata.at(Instant.EPOCH)));
        } catch (BadRecordException e) {
            throw new UserException("Cannot tell what `replace-where` matches: " + e.reason() + ".", e);
        }
    }

    /** Returns the rows that meet the condition. A row for which it cannot be evaluated gets an error that fails the run. */
    public Selection select(Batch batch, RowErrors errors) {
        RowErrors own = new RowErrors(batch);
        Selection matching = condition.select(batch, own);
        for (int i = 0; i < batch.count() && !own.isEmpty(); i++) {
            int row = batch.selection().rows()[i];
            RuntimeException error = own.get(row);
            if (error != null) {
                errors.add(
                        row,
                        new UserException(
                                "its condition has no answer for a record: " + error.getMessage() + ".", error));
            }
        }
        return matching;
    }

    /** Gives an error to each row that does not meet the condition, since running again would not replace it. */
    public void requireInside(Batch batch, RowErrors errors) {
        Selection rows = errors.survivors(batch.selection());
        Selection outside = rows.without(select(batch.select(rows), errors));
        for (int i = 0; i < outside.count(); i++) {
            int row = outside.rows()[i];
            errors.add(
                    row,
                    new UserException("a record lies outside `replace-where`"
                            + condition.slots().stream()
                                    .mapToObj(slot -> schema.field(slot).name() + " is "
                                            + Values.describe(batch.column(slot).value(row)))
                                    .collect(Collectors.joining(", ", ": its ", "."))
                            + " Filter such records out, or widen the condition."));
        }
    }
}
