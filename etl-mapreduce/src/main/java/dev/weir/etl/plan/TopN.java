package dev.weir.etl.plan;

import dev.weir.api.keyed.KeyedOperator;
import dev.weir.etl.graph.PassOn;
import dev.weir.values.hints.Truncatable;
import dev.weir.values.hints.Truncating;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Fuses a stage that orders records, such as a sort, with a limit that is its only reader. The first stage then emits only the records that
 * the limit would keep, and the limit needs no shuffle.
 */
final class TopN {
    private TopN() {}

    static List<Step> fuse(List<Step> steps) {
        List<Step> fused = new ArrayList<>(steps);
        for (int index = 0; index < steps.size(); index++) {
            Step step = steps.get(index);
            if (step.operator() instanceof Truncatable ordered
                    && step.readers().size() == 1
                    && step.rejects().readers().isEmpty()) {
                int reader = step.readers().get(0).step();
                Optional<KeyedOperator> first = steps.get(reader).operator() instanceof Truncating head
                        ? ordered.first(head.rows())
                        : Optional.empty();
                if (first.isPresent()) {
                    fused.set(index, step.with(first.get()));
                    fused.set(reader, steps.get(reader).with(new PassOn()));
                }
            }
        }
        return fused;
    }
}
