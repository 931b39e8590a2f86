package dev.weir.lake.iceberg;

import dev.weir.api.UserException;
import dev.weir.api.event.Event;
import dev.weir.api.event.FieldRef;
import dev.weir.api.plugin.FieldFlow;
import dev.weir.api.plugin.Name;
import dev.weir.api.plugin.StageContext;
import dev.weir.api.plugin.StagePlan;
import dev.weir.api.schema.Schema;
import dev.weir.api.schema.Type;
import dev.weir.lake.table.RowFitter;
import dev.weir.lake.table.SchemaChange;
import dev.weir.lake.table.TableColumn;
import dev.weir.lake.table.ValueFit;
import dev.weir.values.batch.Batch;
import dev.weir.values.batch.BatchEmitter;
import dev.weir.values.batch.BatchTransform;
import dev.weir.values.batch.RowErrors;
import dev.weir.values.batch.Vector;
import dev.weir.values.convert.Values;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * The keys of a merge. As a step, it gives each change's keys in the types that the table has for them.
 *
 * @param slots each key's slot in a change
 * @param columns each key's column, with the widest type that it may get
 */
record MergeKeys(Schema changes, List<Integer> slots, List<TableColumn> columns, Schema schema)
        implements BatchTransform {
    static MergeKeys bind(List<Name> names, SchemaChange change, StageContext context) {
        List<Integer> slots = new ArrayList<>();
        List<TableColumn> columns = new ArrayList<>();
        for (Name name : names) {
            FieldRef key = context.field(change.input(), name);
            int column = change.columnOf(key.slot());
            if (key.slot() < 0) {
                continue;
            }
            Type type = column < 0 ? Type.NULL : change.widest(column);
            if (column < 0
                    || !key.path().isTopLevel()
                    || slots.contains(key.slot())
                    || type.members().size() > 0
                    || (type.isNumber() && !type.isExact())) {
                context.error(
                        name.location(),
                        "can merge by each stored top-level field once, if it is not nested and not a floating-point number.");
            } else {
                slots.add(key.slot());
                columns.add(TableColumn.of(
                        TableColumn.NO_ID, change.schema().field(column).name(), type));
            }
        }
        return new MergeKeys(change.input(), slots, columns, TableColumn.schemaOf(columns));
    }

    /** Returns the key columns of a batch. A row whose key is null, or does not fit its column, gets an error that fails the run. */
    Vector[] of(Batch batch, RowErrors errors) {
        Vector[] keys = new Vector[slots.size()];
        for (int key = 0; key < keys.length; key++) {
            TableColumn column = columns.get(key);
            keys[key] = ValueFit.column(
                    batch.column(slots.get(key)),
                    batch.selection(),
                    batch.size(),
                    changes.field(slots.get(key)).type(),
                    column.type(),
                    (row, reason) -> errors.add(row, RowFitter.misfit(reason, column)));
            for (int i = 0; i < batch.count(); i++) {
                if (keys[key].isNull(batch.selection().rows()[i])) {
                    errors.add(
                            batch.selection().rows()[i],
                            new UserException(
                                    "a change has no \"" + column.name()
                                            + "\", and a null key matches no row. Filter such records out, or give them a key."));
                }
            }
        }
        return keys;
    }

    @Override
    public void transform(Batch input, BatchEmitter emitter) throws IOException {
        RowErrors errors = new RowErrors(input);
        errors.emit(input, input.with(schema.shape(), of(input, errors)), emitter);
    }

    StagePlan plan() {
        FieldFlow flow = new FieldFlow().neverRejects();
        IntStream.range(0, slots.size())
                .forEach(key -> flow.feeds(
                        columns.get(key).name(),
                        0,
                        List.of(changes.field(slots.get(key)).name())));
        return StagePlan.of(this, schema, flow);
    }

    String describe(Event change) {
        return slots.stream()
                .map(slot -> changes.field(slot).name() + " " + Values.describe(change.value(slot)))
                .collect(Collectors.joining(", "));
    }
}
