package dev.weir.etl.plan;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Groups segments into jobs. Each shuffle is a job, and a source runs in the mappers of the first shuffle that it feeds. Records that a
 * segment sends to any other shuffle are stored, and that shuffle's job reads them later.
 */
final class Jobs {
    private final List<Segment> segments;

    /** For each segment, the positions of those that feed it. */
    private final List<List<Integer>> feeders = new ArrayList<>();

    /** For each segment, the position of its host: the segment in whose job it runs. */
    private final int[] hosts;

    private Jobs(List<Step> steps) {
        segments = IntStream.range(0, steps.size())
                .filter(index -> steps.get(index).isSource() || steps.get(index).isShuffled())
                .mapToObj(root -> Segment.of(root, steps))
                .toList();
        hosts = IntStream.range(0, segments.size()).toArray();
        segments.forEach(fed -> feeders.add(positions()
                .filter(i -> segments.get(i).feeds(fed, steps))
                .boxed()
                .toList()));
    }

    /**
     * Whether the segments have no cyclic dependency. A cycle arises, for example, if a segment broadcasts to a join that it also probes.
     */
    static boolean canBeOrdered(List<Step> steps) {
        Jobs jobs = new Jobs(steps);
        return jobs.positions().noneMatch(i -> jobs.feeders.get(i).contains(i))
                && jobs.order().isPresent();
    }

    static List<JobPlan> fuse(List<Step> steps, Sizes sizes) {
        Jobs jobs = new Jobs(steps);
        jobs.positions()
                .filter(i -> steps.get(jobs.segments.get(i).root()).isSource())
                .forEach(i -> jobs.attach(i, steps));
        List<Integer> order = jobs.order().orElseThrow();
        List<JobPlan> plans = new ArrayList<>();
        for (int host : order) {
            Segment own = jobs.segments.get(host);
            boolean shuffled = steps.get(own.root()).isShuffled();
            List<Segment> sources = jobs.positions()
                    .filter(i -> jobs.hosts[i] == host && (i != host || !shuffled))
                    .mapToObj(jobs.segments::get)
                    .toList();
            Set<Integer> after = jobs.before(host).stream()
                    .map(earlier -> order.indexOf(earlier) + 1)
                    .collect(Collectors.toCollection(TreeSet::new));
            plans.add(new JobPlan(
                    plans.size() + 1,
                    sources,
                    shuffled ? Optional.of(own) : Optional.empty(),
                    after,
                    sizes.into(own.root())));
        }
        return plans;
    }

    private IntStream positions() {
        return IntStream.range(0, segments.size());
    }

    /** Moves a source into the mappers of a shuffle that it feeds, if there is such a shuffle whose job can run it. */
    private void attach(int source, List<Step> steps) {
        for (int host = 0; host < segments.size(); host++) {
            Step shuffle = steps.get(segments.get(host).root());
            if (shuffle.isShuffled() && feeders.get(host).contains(source) && !shuffle.isRanged()) {
                hosts[source] = host;
                if (order().isPresent() && !broadcastsWithinJob(host, steps)) {
                    return;
                }
                hosts[source] = source;
            }
        }
    }

    /**
     * Whether the job would both produce and read a broadcast input. That cannot work, since such an input is read from a finished job's
     * output.
     */
    private boolean broadcastsWithinJob(int host, List<Step> steps) {
        List<Segment> members = positions()
                .filter(i -> hosts[i] == host)
                .mapToObj(segments::get)
                .toList();
        return members.stream()
                .flatMap(member -> member.sent().stream())
                .anyMatch(edge -> !steps.get(edge.step()).isShuffled()
                        && members.stream().anyMatch(member -> member.steps().contains(edge.step())));
    }

    /** The other jobs that feed a job, or the job itself if its own reducers feed one of its segments. */
    private Set<Integer> before(int host) {
        return positions()
                .filter(i -> hosts[i] == host)
                .boxed()
                .flatMap(i -> feeders.get(i).stream())
                .filter(feeder -> hosts[feeder] != host || feeder == host)
                .map(feeder -> hosts[feeder])
                .collect(Collectors.toSet());
    }

    /** The jobs, each after those that feed it, or nothing if they form a cycle. */
    private Optional<List<Integer>> order() {
        Map<Integer, Set<Integer>> waiting = new TreeMap<>();
        positions().filter(i -> hosts[i] == i).forEach(host -> waiting.put(host, before(host)));
        Set<Integer> order = new LinkedHashSet<>();
        while (!waiting.isEmpty()) {
            Optional<Integer> ready = waiting.keySet().stream()
                    .filter(host -> order.containsAll(requireNonNull(waiting.get(host))))
                    .findFirst();
            if (ready.isEmpty()) {
                return Optional.empty();
            }
            order.add(ready.get());
            waiting.remove(ready.get());
        }
        return Optional.of(List.copyOf(order));
    }
}
