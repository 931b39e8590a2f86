package dev.weir.transforms.group;

import dev.weir.api.Emitter;
import dev.weir.api.event.Event;
import dev.weir.api.keyed.Exchange;
import dev.weir.api.keyed.KeyedOperator;
import dev.weir.api.keyed.Records;
import dev.weir.api.keyed.Shuffle;
import dev.weir.api.keyed.Stateful;
import dev.weir.api.plugin.TaskContext;
import dev.weir.transforms.order.TextOrderCheck;
import java.io.IOException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A pivot whose values are listed in the pipeline. For the run's report, it counts the records whose value is null or not listed. */
record ListedPivot(PivotGroups groups) implements KeyedOperator, TextOrderCheck {
    private static final String UNLISTED = "unlisted";

    @Override
    public Exchange exchange() {
        return groups.exchange();
    }

    @Override
    public Sender sender(TaskContext task, int input, Shuffle shuffle) {
        return new PivotSender(groups, task, shuffle) {
            @Override
            boolean meet(@Nullable Object value) {
                return true;
            }

            @Override
            void finished(long unlistedRecords) {
                if (unlistedRecords > 0) {
                    task.metrics().count(UNLISTED, unlistedRecords);
                }
            }
        };
    }

    @Override
    public void receive(TaskContext task, Records records, Emitter<Event> emitter) throws IOException {
        groups.receive(task, records, emitter);
    }

    /**
     * Returns the streaming form of the pivot. It does not use {@link PivotCells}, because the stored state has separate measures for every
     * field.
     */
    @Override
    public Optional<Stateful> onStream() {
        Aggregation aggregation = groups.aggregation();
        return Optional.of(aggregation.runningTotals(
                new ListedPivot(new PivotGroups(aggregation, groups.column(), groups.values(), null))));
    }
}
