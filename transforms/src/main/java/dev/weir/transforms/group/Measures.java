package dev.weir.transforms.group;

import dev.weir.api.keyed.BatchSender;
import dev.weir.api.keyed.Shuffle;
import dev.weir.api.plugin.TaskContext;
import dev.weir.transforms.order.TextOrderCheck;
import dev.weir.transforms.table.Fold;
import dev.weir.transforms.table.KeyFormat;
import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * All the measures that a stage accumulates for each group.
 *
 * @param keys the number of measures at the start of the list that hold the group's keys
 */
record Measures(int keys, List<Measure> list) implements Serializable {
    List<Fold> folds() {
        return list.stream().map(Measure::fold).toList();
    }

    boolean isOrdered() {
        return list.stream().anyMatch(Measure::isOrdered);
    }

    /** The results for a group with no records. */
    @Nullable
    Object[] ofNothing() {
        return list.stream().<@Nullable Object>map(Measure::ofNothing).toArray();
    }

    /** Creates the sender that partially aggregates a task's records before the shuffle. */
    BatchSender sender(KeyFormat format, TaskContext task, Shuffle shuffle) {
        return TextOrderCheck.sampling(new GroupSender(this, format, task, shuffle), Measure.orderedText(list), task);
    }
}
