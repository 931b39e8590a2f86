package dev.weir.transforms.order;

import dev.weir.api.BadRecordException;
import dev.weir.api.UserException;
import dev.weir.api.plugin.TaskContext;
import dev.weir.expressions.eval.Node;
import dev.weir.expressions.eval.OrderedText;
import dev.weir.values.batch.Batch;
import dev.weir.values.batch.BatchSender;
import dev.weir.values.batch.DictionaryVector;
import dev.weir.values.batch.Rejects;
import dev.weir.values.batch.RowErrors;
import dev.weir.values.batch.Selection;
import dev.weir.values.batch.Vector;
import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Adds the values of the records that another sender has accepted to the samples of a {@link TextOrderCheck}. */
final class SamplingSender implements BatchSender {
    private final BatchSender sender;
    private final List<Column> columns = new ArrayList<>();

    SamplingSender(BatchSender sender, List<OrderedText> values, TaskContext task) {
        this.sender = sender;
        for (OrderedText watched : values.stream().distinct().toList()) {
            Column column = new Column(watched);
            columns.add(column);
            task.report(column.sample);
        }
    }

    @Override
    public void send(Batch batch, Rejects rejects) throws IOException {
        BitSet refused = new BitSet();
        sender.send(batch, new Rejects() {
            @Override
            public void reject(Batch input, int row, BadRecordException reason) throws IOException {
                refused.set(row);
                rejects.reject(input, row, reason);
            }

            @Override
            public void fail(Batch input, int row, UserException fault) throws IOException {
                refused.set(row);
                rejects.fail(input, row, fault);
            }
        });
        Batch accepted =
                refused.isEmpty() ? batch : batch.select(batch.selection().filter(row -> !refused.get(row)));
        for (Column column : columns) {
            if (!column.sample.isFreeText()) {
                column.add(accepted);
            }
        }
    }

    @Override
    public void finish() throws IOException {
        sender.finish();
    }

    /** One expression that a stage orders by, with the sample of its values. */
    private static final class Column {
        private final OrderedText watched;
        private final TextSample sample;

        /**
         * The entries of the most recent dictionary vector, or null before the first. {@code sampledEntries} marks those already sampled.
         */
        private @Nullable Vector entries;

        private final BitSet sampledEntries = new BitSet();

        Column(OrderedText watched) {
            this.watched = watched;
            this.sample = new TextSample(watched.subject());
        }

        void add(Batch batch) {
            // Errors are not reported from here. A window evaluates its expressions after the shuffle, and rejects the
            // record there.
            RowErrors errors = new RowErrors(batch);
            Node filter = watched.filter();
            Batch counted = filter == null ? batch : batch.select(filter.select(batch, errors));
            Vector values = watched.value().evaluate(counted, errors);
            Selection rows = errors.survivors(counted.selection());
            if (values instanceof DictionaryVector dictionary) {
                rows = withNewEntries(dictionary, rows);
            }
            for (int i = 0; i < rows.count() && !sample.isFreeText(); i++) {
                sample.add(values.value(rows.rows()[i]));
            }
        }

        @SuppressWarnings("ReferenceEquality") // Batches share the entries as one object.
        private Selection withNewEntries(DictionaryVector dictionary, Selection rows) {
            if (dictionary.entries() != entries) {
                entries = dictionary.entries();
                sampledEntries.clear();
            }
            int[] kept = new int[rows.count()];
            int found = 0;
            for (int i = 0; i < kept.length; i++) {
                int entry = dictionary.ids()[rows.rows()[i]];
                if (!sampledEntries.get(entry)) {
                    sampledEntries.set(entry);
                    kept[found++] = rows.rows()[i];
                }
            }
            return new Selection(kept, found);
        }
    }
}
