package dev.weir.etl.plan;

import dev.weir.api.io.Source;
import dev.weir.api.io.Streaming;
import dev.weir.api.plugin.Operator;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Says where the planner may leave out fields on a guess. A wrong guess makes the run start over, so one is made only where the input is
 * large enough for fewer fields to matter, and where reading it again costs nothing but time.
 */
record GuessCosts(List<Step> steps, Resources resources) {
    /** Whether a step may do without the fields that would only break ties. No shuffle may come before it. */
    boolean allowsNarrowing(int index) {
        return areLargeFiles(IntStream.range(0, index)
                .filter(root -> steps.get(root).isSource() || steps.get(root).isKeyed())
                .filter(root -> Segment.of(root, steps).sent().contains(new Step.Edge(index, 0)))
                .mapToObj(root -> steps.get(root).operator())
                .toList());
    }

    /**
     * The steps that may do without the fields that only a reject would hold. Their records have passed a join or a shuffle, after which a
     * field can no longer be left undecoded.
     */
    BitSet mayExpectNoRejects() {
        BitSet after = new BitSet();
        List<Operator> sources = steps.stream()
                .map(Step::operator)
                .filter(Source.class::isInstance)
                .toList();
        if (sources.stream().anyMatch(Streaming.class::isInstance) || !areLargeFiles(sources)) {
            return after;
        }
        for (int index = 0; index < steps.size(); index++) {
            Step step = steps.get(index);
            if (after.get(index) || step.isKeyed()) {
                step.ports().forEach(readers -> readers.forEach(edge -> after.set(edge.step())));
            }
        }
        return after;
    }

    private boolean areLargeFiles(List<Operator> operators) {
        long bytes = 0;
        for (Operator operator : operators) {
            if (!(operator instanceof Source source) || source.files().isEmpty()) {
                return false;
            }
            bytes += source.bytes();
        }
        return bytes > resources.splitBytes(0, 0);
    }
}
