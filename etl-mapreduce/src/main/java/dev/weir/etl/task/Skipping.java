package dev.weir.etl.task;

import dev.weir.etl.plan.Step;
import dev.weir.values.batch.FieldRange;
import dev.weir.values.hints.RangeFilter;
import java.util.List;
import java.util.function.IntFunction;

/** Decides whether a source may leave a block of records unread. */
final class Skipping {
    private Skipping() {}

    /** Whether every way onward from a step leads only through filters, one of which would drop the whole block. */
    static boolean isDropped(List<Step> steps, Step from, IntFunction<FieldRange> ranges) {
        List<Step.Edge> readers = from.ports().stream().flatMap(List::stream).toList();
        for (Step.Edge edge : readers) {
            Step reader = steps.get(edge.step());
            RangeFilter.Verdict verdict = reader.operator() instanceof RangeFilter filter
                            && reader.schema().fields().equals(from.schema().fields())
                    ? filter.judge(ranges)
                    : RangeFilter.Verdict.MAY_REJECT;
            if (verdict == RangeFilter.Verdict.MAY_REJECT
                    || (verdict == RangeFilter.Verdict.MAY_KEEP && !isDropped(steps, reader, ranges))) {
                return false;
            }
        }
        return !readers.isEmpty();
    }
}
