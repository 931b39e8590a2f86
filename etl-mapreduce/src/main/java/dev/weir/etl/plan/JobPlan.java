package dev.weir.etl.plan;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * One MapReduce job.
 *
 * @param number the job's number, from 1. The jobs can run in the order of their numbers
 * @param sources the segments that the job's mappers run. The mappers also pass on what earlier jobs stored for the job's shuffle
 * @param shuffle the segment that the job's reducers run, or empty for a map-only job
 * @param after the jobs that must finish first
 * @param bytes an estimate of how many bytes are shuffled
 */
public record JobPlan(int number, List<Segment> sources, Optional<Segment> shuffle, Set<Integer> after, long bytes) {
    public List<Segment> segments() {
        return Stream.concat(sources.stream(), shuffle.stream()).toList();
    }

    /** The steps that run in this job's tasks, leaving out the keyed steps to which those tasks only send records. */
    public Set<Integer> steps() {
        return segments().stream()
                .flatMap(segment -> segment.steps().stream())
                .collect(Collectors.toCollection(TreeSet::new));
    }
}
