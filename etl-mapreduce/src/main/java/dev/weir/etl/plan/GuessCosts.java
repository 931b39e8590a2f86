package dev.weir.etl.plan;

import dev.weir.api.io.Streaming;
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
                .mapToObj(steps::get)
                .toList());
    }

    /**
     * The steps that may do without the fields that only a reject would hold. Their records have passed a join or a shuffle, after which a
     * field can no longer be left undecoded.
     */
    BitSet mayExpectNoRejects() {
        BitSet after = new BitSet();
        List<Step> sources = steps.stream().filter(Step::isSource).toList();
        if (sources.stream().anyMatch(source -> source.operator() instanceof Streaming) || !areLargeFiles(sources)) {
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

    private boolean areLargeFiles(List<Step> roots) {
        long bytes = 0;
        for (Step root : roots) {
            if (root.filesRead().isEmpty()) {
                return false;
            }
            bytes += root.asSource().bytes();
        }
        return bytes > resources.splitBytes(0, 0);
    }
}
