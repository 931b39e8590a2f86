package dev.weir.etl.recover;

import static java.util.Objects.requireNonNull;

import dev.weir.api.schema.Type;
import dev.weir.etl.commit.CheckpointProperties;
import dev.weir.etl.commit.FileOutputs;
import dev.weir.etl.confinement.Confinement;
import dev.weir.etl.execute.Submitter;
import dev.weir.etl.graph.Pipeline;
import dev.weir.etl.graph.PlannedStage;
import dev.weir.etl.graph.StageData;
import dev.weir.etl.params.Parameters;
import dev.weir.etl.plan.Resources;
import dev.weir.etl.publish.Scratch;
import dev.weir.etl.run.RunOptions;
import dev.weir.etl.security.Identity;
import dev.weir.etl.text.PipelineText;
import dev.weir.etl.text.Secrets;
import java.io.IOException;
import java.net.URI;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;

/**
 * What a later run needs to know in order to finish, resume or remove a run that failed or died. It holds no secret.
 *
 * @param scope the namespace, user, confinement and working directory in which the pipeline's text is interpreted
 * @param text the pipeline file. Its text is empty if the file spells out a secret
 * @param parameters the run's parameters, with each secret replaced by a reference
 * @param round the name of the folder of the run's last round
 * @param sinks for each sink that stages its own output, its position in the pipeline, a space, and its input's schema
 * @param addresses for each of those sinks, a hash of its destination's address
 * @param appending the sinks that add to their destination although the pipeline file tells them to replace it
 */
public record Checkpoint(
        Scratch scratch,
        String scope,
        String name,
        PipelineText text,
        String textHash,
        Map<String, String> parameters,
        Instant started,
        String round,
        List<URI> destinations,
        Map<String, String> sinks,
        Map<String, String> addresses,
        Set<String> appending,
        RunWork work) {
    static String addressOf(PlannedStage sink) {
        return sink.usage()
                .data()
                .map(StageData::address)
                .filter(address -> !address.isEmpty())
                .map(DigestUtils::sha256Hex)
                .orElse("");
    }

    static Map<String, String> addressesIn(Pipeline pipeline) {
        return pipeline.stages().stream()
                .filter(stage -> stage.publishesItself())
                .collect(Collectors.toMap(PlannedStage::name, Checkpoint::addressOf));
    }

    /** Whether the checkpoint's run writes to a file, table or topic that the given pipeline also writes to. */
    boolean sharesOutputWith(Pipeline pipeline) throws IOException {
        return !Collections.disjoint(destinations, FileOutputs.destinations(pipeline))
                || addressesIn(pipeline).values().stream()
                        .anyMatch(address -> !address.isEmpty() && addresses.containsValue(address));
    }

    static String scopeOf(Configuration configuration) {
        return String.join(
                "\n",
                configuration.getTrimmed(Resources.NAMESPACE, "default"),
                Identity.of(configuration).user(),
                Confinement.of(configuration).isPresent() ? "confined" : "",
                configuration.get(Resources.WORKING_DIRECTORY, System.getProperty("user.dir")));
    }

    public static Checkpoint of(
            Scratch scratch,
            PipelineText text,
            Map<String, String> parameters,
            Instant started,
            Path round,
            Pipeline pipeline,
            Set<String> appending,
            RunWork work)
            throws IOException {
        Map<String, String> sinks = new TreeMap<>();
        for (int step = 0; step < pipeline.stages().size(); step++) {
            PlannedStage stage = pipeline.stages().get(step);
            if (stage.publishesItself()) {
                sinks.put(stage.name(), step + " " + Type.record(stage.shownSchema()));
            }
        }
        boolean isPlain = pipeline.secrets().credentials().hide(text.text()).equals(text.text());
        return new Checkpoint(
                scratch,
                scopeOf(scratch.configuration()),
                pipeline.name(),
                new PipelineText(text.name(), isPlain ? text.text() : "", text.files()),
                hashOf(text, pipeline.secrets()),
                hidden(parameters, pipeline.secrets()),
                started,
                round.getName(),
                FileOutputs.destinations(pipeline),
                sinks,
                addressesIn(pipeline),
                appending,
                work);
    }

    private static String hashOf(PipelineText text, Secrets secrets) {
        return DigestUtils.sha256Hex(secrets.credentials().hide(text.text()));
    }

    private static Map<String, String> hidden(Map<String, String> parameters, Secrets secrets) {
        Map<String, String> hidden = new TreeMap<>(parameters);
        hidden.replaceAll((key, value) -> secrets.credentials().hide(value));
        return hidden;
    }

    /**
     * Reads a folder's checkpoint. Returns empty if there is none, or if the folder belongs to another user, who could have written
     * anything there.
     */
    static Optional<Checkpoint> read(Scratch scratch, Scratch own) throws IOException {
        Optional<String> text = scratch.readCheckpoint();
        if (text.isEmpty()
                || !scratch.system()
                        .getFileStatus(scratch.path())
                        .getOwner()
                        .equals(own.system().getFileStatus(own.path()).getOwner())) {
            return Optional.empty();
        }
        CheckpointProperties notes = CheckpointProperties.parse(text.get());
        return Optional.of(new Checkpoint(
                scratch,
                notes.get("scope"),
                notes.get("name"),
                new PipelineText(notes.get("file"), notes.get("text"), notes.all("carried.")),
                notes.get("hash"),
                notes.all("parameter."),
                Instant.parse(notes.get("started")),
                notes.get("attempt"),
                notes.get("destinations").lines().map(URI::create).toList(),
                notes.all("sink."),
                notes.all("address."),
                Set.copyOf(notes.get("appending").lines().toList()),
                RunWork.from(notes)));
    }

    public void write() throws IOException {
        scratch.writeCheckpoint(work.addTo(new CheckpointProperties())
                .with("scope", scope)
                .with("name", name)
                .with("file", text.name())
                .with("text", text.text())
                .withAll("carried.", text.files())
                .with("hash", textHash)
                .withAll("parameter.", parameters)
                .with("started", started)
                .with("attempt", round)
                .with("destinations", destinations.stream().map(URI::toString).collect(Collectors.joining("\n")))
                .withAll("sink.", sinks)
                .withAll("address.", addresses)
                .with("appending", String.join("\n", appending))
                .format());
    }

    /** Returns the options for a run that resumes the checkpoint's run. */
    public RunOptions options() {
        return new RunOptions(
                work.keepsReceipts(),
                work.again(),
                appending.isEmpty()
                        ? Optional.empty()
                        : Optional.of(LocalDate.parse(requireNonNull(parameters.get(Parameters.TIME)))
                                .minusDays(1)));
    }

    public Path folder() {
        return new Path(scratch.path(), round);
    }

    Path sinkFolder(String stage) {
        return Submitter.sinkFolder(
                folder(), Integer.parseInt(requireNonNull(sinks.get(stage)).split(" ", 2)[0]));
    }

    public boolean isOf(PipelineText other, Secrets secrets) {
        return textHash.equals(hashOf(other, secrets));
    }

    /** Whether the checkpoint's run had the given parameters, ignoring the logical time. */
    boolean has(Map<String, String> others, Secrets secrets) {
        Map<String, String> timed = hidden(others, secrets);
        timed.put(Parameters.TIME, parameters.getOrDefault(Parameters.TIME, ""));
        return timed.equals(parameters);
    }

    /** Returns the checkpoint's parameters, with each value that held a secret taken from {@code given} if it is there. */
    public Map<String, String> parametersWith(Map<String, String> given) {
        Map<String, String> whole = new LinkedHashMap<>(parameters);
        whole.replaceAll((key, value) -> value.contains("${secret:") ? given.getOrDefault(key, value) : value);
        return whole;
    }
}
