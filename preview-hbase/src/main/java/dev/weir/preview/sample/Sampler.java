package dev.weir.preview.sample;

import static java.util.Objects.requireNonNull;

import dev.weir.api.event.Event;
import dev.weir.api.event.EventMetadata;
import dev.weir.api.keyed.Exchange;
import dev.weir.api.plugin.Transform;
import dev.weir.etl.graph.DriverTransform;
import dev.weir.etl.graph.Expansion;
import dev.weir.etl.graph.OneRecordSource;
import dev.weir.etl.graph.Pipeline;
import dev.weir.etl.graph.PlannedStage;
import dev.weir.values.hints.Broadcastable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * Samples each source of a pipeline. One side of a join is sampled first, and the other is searched for the records that match it.
 *
 * @see JoinKeyTracer
 */
public final class Sampler {
    /** The most records that one search or one limit takes from a source. */
    public static final int MAX_LIMIT = 10_000;

    /** The property that limits how many records of one source are searched for a join's matches. */
    public static final String BUDGET = "weir.preview.search";

    private static final long DEFAULT_BUDGET = 2_000_000;

    /** The pipeline with each multi-step stage expanded into its steps, so that the joins inside a query get matching samples too. */
    private final Pipeline pipeline;

    private final List<PlannedStage> sources;
    private final Choice choice;
    private final EventMetadata metadata;
    private final AtomicBoolean stopped;
    private final Map<String, PlannedStage> stages = new HashMap<>();
    private final Map<String, Sample> samples = new LinkedHashMap<>();

    /** The visits so far. Each is a pair of a stage and the join whose matches it was visited for, or the empty text if there was none. */
    private final Set<List<String>> visited = new HashSet<>();

    /** For each pair of a join and a source, the keys whose matches are all in that source's sample. */
    private final Map<List<String>, Set<ByteBuffer>> found = new HashMap<>();

    private final Set<String> notes = new LinkedHashSet<>();

    /**
     * What the user asked for.
     *
     * @param conditions a filter for each source that has a condition, which emits the records that meet it
     * @param supplied the sources whose records were given, all of which are taken
     * @param sampled the sources that were sampled before
     */
    public record Choice(
            int limit, Map<String, Transform> conditions, Set<String> supplied, Map<String, Sample> sampled) {
        boolean chooses(String source) {
            return conditions.containsKey(source) || supplied.contains(source);
        }
    }

    /** Keeps the records of a source that would match at some join. */
    private record Match(String join, JoinKeyTracer tracer, Set<ByteBuffer> keys) {

        String stage() {
            return Expansion.stageOf(join);
        }
    }

    public Sampler(Pipeline pipeline, Choice choice, Instant started, AtomicBoolean stopped) {
        this.pipeline = pipeline.with(Expansion.of(pipeline.stages()));
        this.sources = pipeline.sources();
        this.choice = choice;
        this.metadata = EventMetadata.at(started);
        this.stopped = stopped;
        this.pipeline.stages().forEach(stage -> stages.put(stage.name(), stage));
    }

    /** Each source's sample. */
    public Map<String, Sample> sample() throws IOException, SourceScan.GuessFailed {
        if (sources.stream().allMatch(source -> choice.sampled().containsKey(source.name()))) {
            return choice.sampled();
        }
        List<PlannedStage> joins = pipeline.stages().stream()
                .filter(stage -> stage.operator() instanceof Broadcastable)
                .toList();
        // Visit the joins from last to first, so that a source is first reached through the joins that it feeds.
        for (int i = joins.size() - 1; i >= 0; i--) {
            visit(joins.get(i), Optional.empty());
        }
        for (PlannedStage source : sources) {
            visit(source, Optional.empty());
        }
        for (PlannedStage join : joins) {
            if (maySeemUnmatched(join, 0) || maySeemUnmatched(join, 1)) {
                notes.add("A record that is unmatched in \"" + Expansion.stageOf(join.name())
                        + "\" may have a match outside the sample.");
            }
        }
        return samples;
    }

    /** What the user should know of how the samples were taken. */
    public List<String> notes() {
        return List.copyOf(notes);
    }

    private PlannedStage input(PlannedStage stage, int input) {
        return requireNonNull(stages.get(stage.inputs().get(input).stage()));
    }

    /** The sources whose records reach a stage. */
    private Set<String> sources(PlannedStage end) {
        Set<String> reaching = new HashSet<>(Set.of(end.name()));
        for (int i = pipeline.stages().size() - 1; i >= 0; i--) {
            if (reaching.contains(pipeline.stages().get(i).name())) {
                pipeline.stages().get(i).inputs().forEach(port -> reaching.add(port.stage()));
            }
        }
        reaching.retainAll(sources.stream().map(PlannedStage::name).toList());
        return reaching;
    }

    private void visit(PlannedStage stage, Optional<Match> match) throws IOException, SourceScan.GuessFailed {
        // A join's own inputs are sampled once. The matches that a later join needs from them are then added.
        boolean first = visited.add(List.of(stage.name(), ""));
        if (!first
                && (match.isEmpty()
                        || !visited.add(List.of(stage.name(), match.get().join())))) {
            return;
        }
        match.ifPresent(wanted -> visited.add(List.of(stage.name(), wanted.join())));
        if (stage.isSource() && !(stage.operator() instanceof OneRecordSource)) {
            read(stage, match);
        } else if (stage.operator() instanceof Broadcastable join) {
            join(stage, join, match);
        } else {
            if (match.isPresent() && choosesAmongRecords(stage)) {
                notes.add("\"" + Expansion.stageOf(stage.name()) + "\" chooses among only the records that match in \""
                        + match.get().stage() + "\", so a run may keep others.");
            }
            for (int input = 0; input < stage.inputs().size(); input++) {
                visit(input(stage, input), match);
            }
        }
    }

    private static boolean choosesAmongRecords(PlannedStage stage) {
        return stage.isKeyed()
                && !stage.hasExchange(Exchange.TOTAL_ORDER)
                && stage.plan().schema().equals(stage.inputSchemas().get(0));
    }

    /**
     * Samples both inputs of a join. The input whose records the user chose is sampled first. Otherwise the left is first, unless only the
     * right keeps its unmatched records.
     */
    private void join(PlannedStage stage, Broadcastable join, Optional<Match> outer)
            throws IOException, SourceScan.GuessFailed {
        boolean leftChosen = sources(input(stage, 0)).stream().anyMatch(choice::chooses);
        boolean rightChosen = sources(input(stage, 1)).stream().anyMatch(choice::chooses);
        int lead = (leftChosen != rightChosen ? rightChosen : join.canBroadcast(0) && !join.canBroadcast(1)) ? 1 : 0;
        visit(input(stage, lead), outer);
        Set<ByteBuffer> keys = keys(stage, lead);
        try (JoinKeyTracer tracer = new JoinKeyTracer(pipeline, stage, 1 - lead, metadata)) {
            visit(
                    input(stage, 1 - lead),
                    keys.isEmpty() ? Optional.empty() : Optional.of(new Match(stage.name(), tracer, keys)));
        }
    }

    /** The keys that the samples so far bring to one input of a join. */
    private Set<ByteBuffer> keys(PlannedStage join, int input) throws IOException {
        Set<ByteBuffer> keys = new HashSet<>();
        try (JoinKeyTracer tracer = new JoinKeyTracer(pipeline, join, input, metadata)) {
            for (Map.Entry<String, Sample> sample : samples.entrySet()) {
                for (Event event : sample.getValue().events()) {
                    keys.addAll(tracer.keys(sample.getKey(), event));
                }
            }
        }
        return keys;
    }

    /**
     * Returns whether a record of this input may look unmatched only because its match is missing from the other input's sample. This
     * matters only if the join acts on the input's unmatched records.
     */
    private boolean maySeemUnmatched(PlannedStage stage, int input) throws IOException {
        Broadcastable join = (Broadcastable) stage.operator();
        if (join.canBroadcast(input)) {
            return false;
        }
        Set<ByteBuffer> keys = keys(stage, input);
        return sources(input(stage, 1 - input)).stream()
                .anyMatch(source -> !requireNonNull(samples.get(source)).whole()
                        && !found.getOrDefault(List.of(stage.name(), source), Set.of())
                                .containsAll(keys));
    }

    private void read(PlannedStage source, Optional<Match> match) throws IOException, SourceScan.GuessFailed {
        Sample had = samples.get(source.name());
        Sample sample = had != null
                ? had
                : choice.sampled().containsKey(source.name()) ? choice.sampled().get(source.name()) : chosen(source);
        if (match.isPresent()
                && !sample.whole()
                && !choice.chooses(source.name())
                && !choice.sampled().containsKey(source.name())) {
            Sample matches = search(source, match.get());
            if (had == null && matches.entries().isEmpty()) {
                notes.add("No record of \"" + source.name() + "\" was found to match in \""
                        + match.get().stage() + "\". Its first records are shown instead.");
            } else {
                sample = had == null ? matches : had.union(matches);
            }
        }
        samples.put(source.name(), sample);
    }

    /** The records that meet the source's condition, or else its first ones. */
    private Sample chosen(PlannedStage source) throws IOException, SourceScan.GuessFailed {
        Transform condition = choice.conditions().get(source.name());
        boolean supplied = choice.supplied().contains(source.name());
        SourceScan.Wanted wanted = SourceScan.Wanted.first(supplied ? MAX_LIMIT : choice.limit());
        if (condition != null) {
            DriverTransform filter =
                    new DriverTransform(condition, 0, source.plan().schema(), metadata);
            wanted = new SourceScan.Wanted(
                    choice.limit(), Optional.of(event -> !filter.apply(event).isEmpty()), Long.MAX_VALUE);
        }
        SourceScan scan = new SourceScan(source, wanted);
        Sample sample = scan.run(metadata, pipeline.configuration(), stopped);
        scan.shortfall().ifPresent(reason -> notes.add("The sample of \"" + source.name() + "\" " + reason + "."));
        if (condition != null && sample.entries().isEmpty()) {
            notes.add("No record of \"" + source.name() + "\" meets its condition.");
        } else if (condition == null && supplied && !sample.whole()) {
            notes.add(
                    "Only the first " + sample.entries().size() + " records of \"" + source.name() + "\" were taken.");
        }
        return sample;
    }

    private Sample search(PlannedStage source, Match match) throws IOException, SourceScan.GuessFailed {
        SourceScan.Test matches =
                event -> !Collections.disjoint(match.keys(), match.tracer().keys(source.name(), event));
        SourceScan scan = new SourceScan(
                source,
                new SourceScan.Wanted(
                        MAX_LIMIT,
                        Optional.of(matches),
                        pipeline.configuration().getLong(BUDGET, DEFAULT_BUDGET)));
        Sample sample = scan.run(metadata, pipeline.configuration(), stopped);
        scan.shortfall()
                .or(() -> sample.entries().size() == MAX_LIMIT
                        ? Optional.of("stopped at " + MAX_LIMIT + " matches")
                        : Optional.empty())
                .ifPresentOrElse(
                        reason -> notes.add("The search for the matches of \"" + match.stage() + "\" in \""
                                + source.name() + "\" " + reason + ", so some may be missing."),
                        () -> found.put(List.of(match.join(), source.name()), match.keys()));
        return sample;
    }
}
