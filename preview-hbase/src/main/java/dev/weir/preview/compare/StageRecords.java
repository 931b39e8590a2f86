package dev.weir.preview.compare;

import static java.util.Objects.requireNonNull;

import dev.weir.api.PreviewEmitter;
import dev.weir.api.UserException;
import dev.weir.api.value.Text;
import dev.weir.etl.file.PipelineFile;
import dev.weir.etl.text.Secrets;
import dev.weir.preview.run.PreviewResult;
import dev.weir.preview.store.Capture;
import dev.weir.preview.store.PreviewState;
import dev.weir.values.convert.JsonValues;
import dev.weir.values.convert.JsonWriter;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/**
 * The output of one stage, with each record as JSON.
 *
 * @param records the records. For a stage with side outputs, each is wrapped in an object that names its port
 * @param ordered whether the order of the records counts
 * @param rejects the rejects without their messages and positions, which may change although the stage behaves the same
 * @param type the stage's type, or empty if it was not recorded
 */
public record StageRecords(List<Text> records, List<Text> rejects, boolean ordered, String type) {
    /**
     * Returns the output of each stage of a preview, in the order in which the stages run. The error handler is left out, as it only
     * repeats the stages' rejects.
     *
     * @throws UserException if the preview's captures were cut short, so that a comparison could miss a difference
     */
    public static Map<String, StageRecords> of(PreviewResult result) {
        if (!result.data().truncated().isEmpty()) {
            throw new UserException("The records of "
                    + String.join(", ", result.data().truncated().keySet())
                    + " are too many to compare. Take a smaller sample.");
        }
        Map<String, StageRecords> stages = new LinkedHashMap<>();
        for (PreviewState.StageView stage : result.state().stages()) {
            if (!stage.name().equals(PipelineFile.ERRORS)) {
                stages.put(
                        stage.name(),
                        new StageRecords(
                                records(
                                        result.data().result(stage),
                                        result.data().get(stage.name(), PreviewEmitter.PORTS)),
                                result.data().get(stage.name(), PreviewEmitter.ERRORS).stream()
                                        .map(StageRecords::essence)
                                        .toList(),
                                stage.role() == PreviewState.Role.SORTING,
                                stage.type()));
            }
        }
        return stages;
    }

    /** Returns a copy in which each secret is replaced by a reference to it. */
    public StageRecords hiding(Secrets secrets) {
        UnaryOperator<Text> hide = json -> JsonWriter.toText(secrets.hideIn(JsonValues.parse(json)));
        return secrets.isEmpty()
                ? this
                : new StageRecords(
                        records.stream().map(hide).toList(),
                        rejects.stream().map(hide).toList(),
                        ordered,
                        type);
    }

    private static List<Text> records(List<Capture> records, List<Capture> ports) {
        return IntStream.range(0, records.size())
                .mapToObj(i -> i < ports.size()
                        ? Text.of(
                                "{" + ports.get(i).json() + ":" + records.get(i).json() + "}")
                        : records.get(i).json())
                .toList();
    }

    private static Text essence(Capture capture) {
        Map<?, ?> reject = new LinkedHashMap<>((Map<?, ?>) requireNonNull(capture.value()));
        reject.keySet().retainAll(Set.of("code", "record"));
        return JsonWriter.toText(reject);
    }
}
