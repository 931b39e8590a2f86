package dev.weir.etl.plan;

import dev.weir.api.keyed.Exchange;
import dev.weir.api.schema.Field;
import dev.weir.api.schema.Type;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Estimates of the bytes that reach each input of each step. The default estimates assume that no stage filters, so they err on the large
 * side.
 */
record Sizes(Map<Step.Edge, Long> arriving) {
    private static final long MAX_BYTES = 1L << 50;

    /** The most output expected from a step that needs a single reducer, since such a step gives a total or the first rows of a list. */
    private static final long SINGLE_BYTES = 1 << 20;

    /** The factor by which {@link #hopeful} assumes that a filter shrinks its input. */
    private static final int FILTER_FACTOR = 16;

    static Sizes estimate(List<Step> steps) {
        return estimate(steps, Set.of(), null);
    }

    /**
     * Returns optimistic estimates, which use a step's own estimate of its output where it has one.
     *
     * @param filters the ids of the steps that are assumed to drop most records. Several filters in a row count as one
     */
    static Sizes hopeful(List<Step> steps, Set<String> filters) {
        return estimate(steps, filters, estimate(steps));
    }

    private static Sizes estimate(List<Step> steps, Set<String> filters, @Nullable Sizes unfiltered) {
        Sizes sizes = new Sizes(new HashMap<>());
        for (int index = 0; index < steps.size(); index++) {
            Step step = steps.get(index);
            long bytes = Math.min(MAX_BYTES, sizes.into(index));
            if (unfiltered != null && step.owner().expectedBytes() >= 0) {
                bytes = Math.min(MAX_BYTES, step.owner().expectedBytes());
            } else if (step.isSource()) {
                bytes = (long) (step.asSource().bytes() * usedShare(step));
            } else if (step.hasExchange(Exchange.SINGLE)) {
                bytes = Math.min(bytes, SINGLE_BYTES);
            } else if (unfiltered != null && filters.contains(step.id())) {
                bytes = Math.min(bytes, unfiltered.into(index) / FILTER_FACTOR);
            }
            for (Step.Edge edge : step.readers()) {
                sizes.arriving.put(edge, bytes);
            }
        }
        return sizes;
    }

    /** How much of a source's bytes its used fields take. */
    private static double usedShare(Step source) {
        List<Field> fields = source.schema().fields();
        int all = fields.stream().mapToInt(Sizes::width).sum();
        int used = source.needed().stream().map(slot -> width(fields.get(slot))).sum();
        return Math.max(1.0, used) / Math.max(1, all);
    }

    /** Text and nested values tend to be a few times as long as a number or a date. */
    private static int width(Field field) {
        return field.type().isNumber()
                        || field.type().isMoment()
                        || field.type().is(Type.Kind.BOOLEAN)
                ? 1
                : 3;
    }

    long into(int step, int input) {
        return arriving.getOrDefault(new Step.Edge(step, input), 0L);
    }

    long into(int step) {
        long bytes = 0;
        for (int input = 0; arriving.containsKey(new Step.Edge(step, input)); input++) {
            bytes += into(step, input);
        }
        return bytes;
    }
}
