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
 * All that a stage collects for each group.
 *
 * @param keys how many of the first measures are the keys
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

    /** Starts the work before the shuffle. */
    BatchSender sender(KeyFormat format, TaskContext task, Shuffle shuffle) {
        return TextOrderCheck.sampling(new GroupSender(this, format, task, shuffle), Measure.orderedText(list), task);
    }
}
