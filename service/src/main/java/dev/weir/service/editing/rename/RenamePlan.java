package dev.weir.service.editing.rename;

import dev.weir.etl.graph.Port;
import dev.weir.metadata.entity.Document;
import java.util.List;
import java.util.Map;

/**
 * The changes to a pipeline that rename a field.
 *
 * @param keepOldName the stages that still get the field under its old name, because a new one could change their result
 * @param outputs what changes for those who read the pipeline's outputs
 * @param warnings by stage, why its result may change. It is empty unless the rename cannot be made without that risk
 */
public record RenamePlan(
        List<AddedStage> added,
        List<Edit> edits,
        List<String> keepOldName,
        List<String> outputs,
        Map<String, String> warnings) {

    /** A {@code rename} stage that goes between a port and some of its readers. */
    public record AddedStage(String name, Port port, List<String> readers, String field) {}

    /**
     * A new text for one single value or key of the pipeline file.
     *
     * @param index where that value starts in the file
     */
    public record Edit(String stage, String property, int index, String before, String after) {}

    public Document toJson() {
        return new Document()
                .with(
                        "added",
                        added.stream()
                                .map(stage -> Map.of(
                                        "name",
                                        stage.name(),
                                        "port",
                                        stage.port().toString(),
                                        "readers",
                                        stage.readers(),
                                        "field",
                                        stage.field()))
                                .toList())
                .with(
                        "edits",
                        edits.stream()
                                .map(edit -> Map.of(
                                        "stage",
                                        edit.stage(),
                                        "property",
                                        edit.property(),
                                        "index",
                                        edit.index(),
                                        "before",
                                        edit.before(),
                                        "after",
                                        edit.after()))
                                .toList())
                .with("keepOldName", keepOldName)
                .with("outputs", outputs)
                .with("warnings", warnings);
    }
}
