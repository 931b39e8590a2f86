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
 * What a later run must know of one that has not ended well. It holds no secret.
 *
 * @param scope all that its text is read against, and with whose rights
 * @param text empty if it spells out a secret
 * @param parameters with a reference in the place of a secret
 * @param round the name of its last round's folder
 * @param sinks for each that stages its own output, its step and then its input's schema
 * @param addresses a hash of where each of those leads
 * @param appending those that add to their destination although the file has them replace it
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

    /** Whether it writes to some file, table or topic that a pipeline does. */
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

    /** Nothing if there is none, or the folder is another user's, who could have written anything there. */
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

    /** The options with which a run goes on with this one's work. */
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

    /** Whether these are its parameters, the logical time aside. */
    boolean has(Map<String, String> others, Secrets secrets) {
        Map<String, String> timed = hidden(others, secrets);
        timed.put(Parameters.TIME, parameters.getOrDefault(Parameters.TIME, ""));
        return timed.equals(parameters);
    }

    /** Its parameters, with each secret taken from some others. */
    public Map<String, String> parametersWith(Map<String, String> given) {
        Map<String, String> whole = new LinkedHashMap<>(parameters);
        whole.replaceAll((key, value) -> value.contains("${secret:") ? given.getOrDefault(key, value) : value);
        return whole;
    }
}
