package dev.weir.etl.plan;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/**
 * The steps that one task runs: a source or the reduce side of a shuffle, and every step that its records reach without another shuffle.
 *
 * @param steps the steps that run in the task, including the root, in the plan's order
 * @param sent the inputs of keyed steps at which the segment ends, and its records leave the task
 */
public record Segment(int root, Set<Integer> steps, Set<Step.Edge> sent) {
    public static Segment of(int root, List<Step> plan) {
        Set<Integer> steps = new TreeSet<>(List.of(root));
        Set<Step.Edge> sent = new LinkedHashSet<>();
        for (Deque<Step.Edge> pending = new ArrayDeque<>(plan.get(root).readers()); !pending.isEmpty(); ) {
            Step.Edge edge = pending.remove();
            Step step = plan.get(edge.step());
            if (step.sends(edge.input())) {
                // The first half of a keyed step can reject, and those records go on in this task.
                pending.addAll(sent.add(edge) ? step.rejects().readers() : List.of());
            } else if (steps.add(edge.step())) {
                pending.addAll(step.readers());
            }
        }
        return new Segment(root, steps, sent);
    }

    /** Whether this segment must finish before the other can start, or at least before its reducers can. */
    boolean feeds(Segment other, List<Step> plan) {
        return sent.stream()
                .anyMatch(edge -> plan.get(edge.step()).isShuffled()
                        ? other.root == edge.step()
                        : other.steps.contains(edge.step()));
    }
}
