package dev.weir.etl.recover;

import static java.util.Objects.requireNonNull;

import dev.weir.api.io.FileSink;
import dev.weir.api.io.FileSystems;
import dev.weir.api.io.Incremental;
import dev.weir.api.io.Source;
import dev.weir.api.plugin.ShippedFile;
import dev.weir.etl.commit.FileOutputs;
import dev.weir.etl.file.PipelineFile;
import dev.weir.etl.graph.Pipeline;
import dev.weir.etl.graph.PlannedStage;
import dev.weir.etl.params.Parameters;
import dev.weir.etl.publish.Target;
import dev.weir.etl.text.Tree;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;

/**
 * Gives each sink of a run an id for the records that it gets. The id is a hash of everything that decides them: the stages that
 * lead to the sink, their input files, the parameters and the logical time. A change to a comment, a setting or another branch
 * of the pipeline leaves it the same.
 */
final class WorkIds {
    private static final int DIGITS = 32;

    private final InputFingerprints fingerprints = new InputFingerprints();

    /**
     * The ids, by sink. A sink that is fed by an incremental source has none, since the source's mark keeps it from getting a record
     * twice.
     */
    Map<String, String> of(Pipeline pipeline, PipelineFile file, boolean timeIsGiven) throws IOException {
        Map<String, Set<String>> upstream = new HashMap<>();
        Map<String, String> descriptions = new HashMap<>();
        Map<String, String> ids = new TreeMap<>();
        Set<String> incremental = new HashSet<>();
        for (PlannedStage stage : pipeline.stages()) {
            Set<String> leading = new TreeSet<>(Set.of(stage.name()));
            stage.inputs().forEach(port -> leading.addAll(requireNonNull(upstream.get(port.stage()))));
            upstream.put(stage.name(), leading);
            if (stage.operator() instanceof Incremental) {
                incremental.add(stage.name());
            } else {
                descriptions.put(stage.name(), describe(stage, pipeline, file, timeIsGiven));
            }
            if (stage.isSink() && Collections.disjoint(leading, incremental)) {

                String whole = List.of(
                                pipeline.name(),
                                file.settings().zoneId(),
                                timeIsGiven ? runValue(Parameters.TIME, file) : "",
                                file.parameters().texts(),
                                pipeline.secrets().variables(),
                                leading.stream().map(descriptions::get).toList())
                        .toString();
                ids.put(
                        stage.name(),
                        DigestUtils.sha256Hex(pipeline.secrets().credentials().hide(whole))
                                .substring(0, DIGITS));
            }
        }
        return ids;
    }

    /**
     * Returns the work ids for a replay. They depend only on the rejects and on each sink's address, so the same rejects are loaded only
     * once, however the pipeline has been edited.
     */
    static Map<String, String> ofReplay(Pipeline pipeline, String rejects) {
        return pipeline.stages().stream()
                .filter(PlannedStage::isSink)
                .collect(Collectors.toMap(
                        PlannedStage::name,
                        sink -> DigestUtils.sha256Hex(List.of(Checkpoint.addressOf(sink), rejects)
                                        .toString())
                                .substring(0, DIGITS),
                        (first, second) -> first,
                        TreeMap::new));
    }

    private String describe(PlannedStage stage, Pipeline pipeline, PipelineFile file, boolean timeIsGiven)
            throws IOException {
        return List.of(
                        stage.name(),
                        stage.type(),
                        // The error handler's inputs depend on which stages are thought able to reject.
                        stage.isHandler() ? "" : stage.inputs(),
                        file.propertiesOf(stage.name()) + unspelledRunValues(stage, file),
                        Checkpoint.addressOf(stage),
                        stage.operator() instanceof ShippedFile.Holder holder
                                ? holder.shipped().stream()
                                        .map(ShippedFile::name)
                                        .toList()
                                : "",
                        stage.isSource() ? describeInput(stage.asSource(), pipeline, file, timeIsGiven) : "")
                .toString();
    }

    /**
     * Returns the run values that a stage uses without a reference in its properties, as through {@code current_date} or a query in a file.
     */
    private static String unspelledRunValues(PlannedStage stage, PipelineFile file) {
        String written = file.entries().stream()
                .filter(entry -> entry.name().text().equals(stage.name()))
                .map(entry -> entry.properties().toValues(Tree.Scalar::text).toString())
                .collect(Collectors.joining());
        return stage.usage().runValues().stream()
                .filter(name -> !written.contains("${" + name + "}"))
                .map(name -> runValue(name, file))
                .collect(Collectors.joining());
    }

    private String describeInput(Source source, Pipeline pipeline, PipelineFile file, boolean timeIsGiven)
            throws IOException {
        // Inputs in a folder that the pipeline appends to are left out, since the run that is being retried has itself
        // changed that folder.
        Configuration configuration = pipeline.configuration();
        List<Target> written = new ArrayList<>();
        for (FileSink sink : FileOutputs.sinks(pipeline).values()) {
            if (sink.destination().mode() == FileSink.Mode.APPEND) {
                written.add(Target.of(sink.destination().path(), configuration));
            }
        }
        Map<Path, Path> realFolders = new HashMap<>();
        List<Path> others = new ArrayList<>();
        for (Path input : source.files().stream().filter(path -> !path.isRoot()).toList()) {
            if (!realFolders.containsKey(input.getParent())) {
                realFolders.put(input.getParent(), Target.real(input.getParent(), configuration));
            }
            Path real = FileSystems.child(requireNonNull(realFolders.get(input.getParent())), input.getName());
            if (written.stream().noneMatch(target -> target.holds(real))) {
                others.add(input);
            }
        }
        if (others.isEmpty()) {
            // Nothing tells whether a database has changed, so it is taken to hold other rows on another day.
            return runValue("run:date", file);
        }
        return timeIsGiven
                ? fingerprints.ofContent(others, configuration)
                : InputFingerprints.ofListing(others, configuration);
    }

    private static String runValue(String name, PipelineFile file) {
        return file.parameters()
                .get(name, file.stages().get(0).name().location())
                .orElseThrow()
                .toString();
    }
}
