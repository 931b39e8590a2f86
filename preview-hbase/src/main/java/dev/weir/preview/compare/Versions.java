package dev.weir.preview.compare;

import dev.weir.etl.text.PipelineText;
import dev.weir.preview.run.Deployment;
import dev.weir.preview.run.PreviewManager;
import dev.weir.preview.run.PreviewRequest;
import dev.weir.preview.run.PreviewResult;
import dev.weir.preview.sample.Sample;
import dev.weir.preview.store.PreviewState;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Two versions of a pipeline, previewed on one sample.
 *
 * @param notes how the samples fell short
 */
public record Versions(PreviewResult first, PreviewResult second, List<String> notes) {
    /**
     * Previews both versions. Both run on the union of their samples, so that each finds its own joins' matches. A source that they define
     * differently keeps a sample for each, since the change to it may be the very thing to see.
     */
    public static Versions preview(PreviewManager manager, String namespace, PreviewRequest request, PipelineText other)
            throws IOException, Deployment.Failed {
        Deployment ours = manager.deploy(namespace, request);
        Deployment theirs = manager.deploy(namespace, request.with(other, Map.of()));
        Deployment.Ready first = ours.sample(new AtomicBoolean());
        Deployment.Ready second = theirs.sample(new AtomicBoolean());
        Map<String, Sample> ourSamples = new HashMap<>(first.samples());
        Map<String, Sample> theirSamples = new HashMap<>(second.samples());
        first.samples().forEach((source, sample) -> {
            Sample counterpart = theirSamples.get(source);
            if (counterpart != null
                    && counterpart.schema().equals(sample.schema())
                    && ours.definition(source).equals(theirs.definition(source))) {
                Sample both = sample.union(counterpart);
                ourSamples.put(source, both);
                theirSamples.put(source, both);
            }
        });
        return new Versions(
                manager.run(namespace, manager.deploy(namespace, request.with(request.text(), ourSamples))),
                manager.run(namespace, manager.deploy(namespace, request.with(other, theirSamples))),
                Stream.concat(first.notes().stream(), second.notes().stream())
                        .distinct()
                        .toList());
    }

    public StageComparison compare() {
        return StageComparison.of(StageRecords.of(first), StageRecords.of(second));
    }

    /**
     * Describes the first stage whose fields differ in name, type or order, which equal records would not show. It is empty if none does.
     */
    public Optional<String> firstChangeOfFields(String firstName, String secondName) {
        Map<String, String> before = new HashMap<>();
        first.state().stages().forEach(stage -> before.put(stage.name(), fields(stage)));
        return second.state().stages().stream()
                .filter(stage ->
                        !before.getOrDefault(stage.name(), fields(stage)).equals(fields(stage)))
                .findFirst()
                .map(stage -> "The fields of stage \"" + stage.name() + "\" differ.\n- " + firstName + ": "
                        + before.get(stage.name()) + "\n+ " + secondName + ": " + fields(stage));
    }

    private static String fields(PreviewState.StageView stage) {
        return stage.fields().entrySet().stream()
                .map(field -> field.getKey() + " " + field.getValue())
                .collect(Collectors.joining(", "));
    }
}
