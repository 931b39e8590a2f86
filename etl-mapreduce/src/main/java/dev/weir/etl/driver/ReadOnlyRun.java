package dev.weir.etl.driver;

import dev.weir.api.UserException;
import dev.weir.api.io.CommitMessage;
import dev.weir.api.io.FileSystems;
import dev.weir.etl.execute.Execution;
import dev.weir.etl.execute.Submitter;
import dev.weir.etl.graph.Pipeline;
import dev.weir.etl.graph.PlannedStage;
import dev.weir.etl.plan.Plan;
import dev.weir.etl.plan.Planner;
import dev.weir.etl.plan.Resources;
import dev.weir.etl.publish.Recovery;
import dev.weir.etl.run.RunListener;
import dev.weir.etl.task.PreviewLink;
import dev.weir.etl.task.StageCounts;
import dev.weir.etl.text.PipelineText;
import dev.weir.etl.text.Problems;
import dev.weir.etl.text.Secrets;
import dev.weir.etl.validate.Validator;
import java.io.IOException;
import java.io.Serializable;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.FsPermission;

/**
 * Runs a pipeline over its whole input, only to collect the commit messages of its sinks. Like a {@link Run}, it plans again whenever a
 * guess proves wrong. It takes no lease, finishes no dead run and commits nothing, so it cannot change an output or hold up a writer. Its
 * sinks must stage nothing.
 */
public final class ReadOnlyRun {
    /** Stops a plugin whose guesses never settle. Guesses normally only widen, so the rounds end without this limit. */
    private static final int MAX_ROUNDS = 50;

    private final String id;
    private final Instant started = Instant.now();
    private final PipelineText text;
    private final Validator validator;
    private final Secrets secrets;
    private final Function<Problems, String> wording;
    private final ReplanState lessons = new ReplanState(note -> {});
    private Planned planned;

    /**
     * @param toScan the stages whose whole input must be read before the pipeline can be validated or run
     */
    private record Planned(Pipeline pipeline, Problems problems, List<PlannedStage> toScan) {}

    /**
     * What the last round found.
     *
     * @param messages the commit messages of each sink, in the order of its records
     */
    public record Result(
            Pipeline pipeline,
            Map<String, StageCounts> counts,
            Map<String, List<CommitMessage>> messages,
            List<String> warnings) {}

    /**
     * Plans the pipeline, as the user that the calling thread is acting as.
     *
     * @param id the name of the run's scratch folder
     * @param wording formats the pipeline's problems, whether errors or warnings, as a message
     * @throws UserException if the pipeline is invalid. {@link UserException#isLack} is true if an input is missing or is being published
     */
    public ReadOnlyRun(
            String id, PipelineText text, Validator validator, Secrets secrets, Function<Problems, String> wording)
            throws IOException {
        this.id = id;
        this.text = text;
        this.validator = validator;
        this.secrets = secrets;
        this.wording = wording;
        this.planned = plan(text, validator, secrets, wording, lessons);
    }

    /** Returns the pipeline as it was last planned. Its sources have already listed their files. */
    public Pipeline pipeline() {
        return planned.pipeline();
    }

    private static Planned plan(
            PipelineText text,
            Validator validator,
            Secrets secrets,
            Function<Problems, String> wording,
            ReplanState lessons)
            throws IOException {
        Problems problems = new Problems(text, secrets);
        Set<Path> listed = new LinkedHashSet<>();
        Pipeline pipeline = validator.validate(problems, new Validator.Session() {
            @Override
            public Optional<Serializable> learned(String stage) {
                return lessons.of(stage);
            }

            @Override
            public void willList(Path path, Configuration configuration) throws IOException {
                if (Recovery.isBeingPublished(path, configuration)) {
                    throw UserException.lacking("cannot read " + whilePublished(path));
                }
                listed.add(path);
            }
        });
        List<PlannedStage> toScan = lessons.stagesToScan(pipeline, problems);
        if (toScan.isEmpty() && problems.count(Problems.Severity.UNSEEN) > 0) {
            String message = wording.apply(problems);
            throw problems.count(Problems.Severity.TYPE) > 0 && !problems.hasMistakes()
                    ? UserException.lacking(message)
                    : new UserException(message);
        }
        // A run may have begun to publish while the files were listed.
        for (Path path : listed) {
            if (Recovery.isBeingPublished(path, pipeline.configuration())) {
                throw UserException.lacking("Cannot read " + whilePublished(path));
            }
        }
        return new Planned(pipeline, problems, toScan);
    }

    private static String whilePublished(Path path) {
        return FileSystems.show(path)
                + " while a run is publishing it. If that run has died, run its pipeline again to finish it.";
    }

    /**
     * @throws UserException if a job failed, the whole input showed the pipeline to be invalid, or {@code killed} was set
     */
    public Result execute(AtomicBoolean killed) throws IOException {
        for (int round = 0; round < MAX_ROUNDS; round++) {
            Pipeline pipeline = planned.pipeline();
            List<PlannedStage> toScan = planned.toScan();
            if (toScan.isEmpty()) {
                Execution execution = runJobs(pipeline, lessons.plan(pipeline), killed);
                if (!lessons.learn(execution.outcome())) {
                    return resultOf(execution);
                }
            } else if (toScan.get(0).isSource()) {
                lessons.learnFromScan(
                        runJobs(pipeline, Planner.scan(toScan), killed).outcome());
            } else {
                Pipeline leading = DryRun.leadingTo(toScan, pipeline);
                lessons.learnFromScan(
                        runJobs(leading, lessons.plan(leading), killed).outcome());
            }
            planned = plan(text, validator, secrets, wording, lessons);
        }
        throw new IllegalStateException("The sources' guesses did not settle in " + MAX_ROUNDS + " rounds");
    }

    private Execution runJobs(Pipeline pipeline, Plan plan, AtomicBoolean killed) throws IOException {
        Path scratch = new Resources(pipeline.configuration()).scratch(id);
        FileSystem system = FileSystems.of(scratch, pipeline.configuration());
        system.mkdirs(scratch, new FsPermission((short) 0700));
        try {
            Execution execution = new Execution(
                    new Submitter(
                            id, started, pipeline, plan, scratch, (stage, job) -> scratch, PreviewLink.None.INSTANCE),
                    new RunListener() {});
            execution.run(killed);
            return execution;
        } finally {
            system.delete(scratch, true);
        }
    }

    private Result resultOf(Execution execution) {
        List<String> warnings = new ArrayList<>(execution.warnings());
        if (planned.problems().count(Problems.Severity.WARNING) > 0) {
            warnings.add(wording.apply(planned.problems()));
        }
        return new Result(
                planned.pipeline(),
                execution.counts(),
                planned.pipeline().stages().stream()
                        .filter(PlannedStage::isSink)
                        .map(PlannedStage::name)
                        .collect(Collectors.toMap(sink -> sink, execution::messagesOf)),
                warnings);
    }
}
