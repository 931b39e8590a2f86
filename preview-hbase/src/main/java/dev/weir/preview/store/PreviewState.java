package dev.weir.preview.store;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * The state of a preview, which the driver keeps in one row.
 *
 * @param user who started it over the REST API, or empty if a command did
 * @param stages the stages, in the order in which they run
 * @param committed the task attempts that committed, in the jobs that have finished
 * @param counts the stages' counts at the start and after each job
 * @param notes warnings, including the ways in which the samples are incomplete
 */
public record PreviewState(
        String user,
        PreviewStatus status,
        Instant expires,
        List<StageView> stages,
        List<String> committed,
        List<Counts> counts,
        List<String> notes) {
    /**
     * A stage as a preview shows it.
     *
     * @param inputs the ports that it reads
     * @param fields those of its output, or of a sink's input, with their types
     */
    public record StageView(String name, String type, Role role, List<String> inputs, Map<String, String> fields) {}

    /** What a stage does with records. */
    public enum Role {
        SOURCE,
        TRANSFORM,
        KEYED,
        /** A keyed stage whose order is part of its result. */
        SORTING,
        SINK,
        /** A stage that checks its input and has no output. */
        GATE
    }

    /** Each stage's counts by name, at one time. */
    public record Counts(Instant time, Map<String, Map<String, Long>> stages) {}

    public PreviewState with(PreviewStatus other) {
        return new PreviewState(user, other, expires, stages, committed, counts, notes);
    }

    public PreviewState planned(List<StageView> views, List<String> more, Counts zero) {
        return new PreviewState(user, status, expires, views, committed, List.of(zero), concat(notes, more));
    }

    public PreviewState afterJob(List<String> attempts, Counts now) {
        return new PreviewState(
                user, status, expires, stages, concat(committed, attempts), concat(counts, List.of(now)), notes);
    }

    private static <T> List<T> concat(List<T> first, List<T> second) {
        return Stream.concat(first.stream(), second.stream()).toList();
    }

    public PreviewState withNote(String note) {
        return new PreviewState(
                user,
                status,
                expires,
                stages,
                committed,
                counts,
                Stream.concat(notes.stream(), Stream.of(note)).toList());
    }
}
