package dev.weir.transforms.group;

import dev.weir.api.keyed.Shuffle;
import dev.weir.api.plugin.TaskContext;
import dev.weir.transforms.order.TextOrderCheck;
import dev.weir.transforms.table.Fold;
import dev.weir.transforms.table.KeyFormat;
import dev.weir.values.batch.BatchSender;
import java.io.Serializable;
import java.util.List;
import java.util.Objects;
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

    /**
     * The measure whose sorted values also serve this one. That is the measure itself, except that a {@code count(distinct x)} counts the values
     * of a {@code mode(x)} if there is one, so that those are shuffled only once.
     */
    int valuesFrom(int measure) {
        Measure own = list.get(measure);
        for (int other = 0; own.kind() == Measure.Kind.COUNT_DISTINCT && other < list.size(); other++) {
            Measure mode = list.get(other);
            if (mode.kind() == Measure.Kind.MODE
                    && mode.argument().equals(own.argument())
                    && Objects.equals(mode.filter(), own.filter())) {
                return other;
            }
        }
        return measure;
    }

    /** Whether the measure's distinct values are sent through the shuffle in order. */
    boolean sendsValues(int measure) {
        return list.get(measure).isOrdered() && valuesFrom(measure) == measure;
    }
}
