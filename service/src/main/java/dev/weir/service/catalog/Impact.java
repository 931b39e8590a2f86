package dev.weir.service.catalog;

import dev.weir.api.plugin.Location;
import dev.weir.api.schema.Schema;
import dev.weir.etl.graph.Pipeline;
import dev.weir.etl.graph.PlannedStage;
import dev.weir.etl.graph.StageData;
import dev.weir.etl.text.Problems;
import dev.weir.metadata.entity.EntityId;
import dev.weir.metadata.entity.SchemaField;
import dev.weir.metadata.lineage.Breakage;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Warns when a pipeline would drop or retype a field that other pipelines read. */
public final class Impact {
    private Impact() {}

    /** Adds a warning at the sink for each such field, or a single warning if the catalog cannot be read. */
    public static void check(EntityId app, Pipeline pipeline, Catalogs catalogs, Problems problems) {
        for (PlannedStage sink : pipeline.stages()) {
            Optional<StageData> data = sink.usage().data();
            if (!sink.isSink() || data.isEmpty() || sink.shownSchema().extent() == Schema.Extent.UNKNOWN) {
                continue;
            }
            Location place = data.get().place();
            try {
                Map<String, List<String>> readers = new LinkedHashMap<>();
                catalogs.get()
                        .impact(
                                app,
                                EntityId.dataset(app.namespace(), data.get().name()),
                                data.get().location(),
                                SchemaField.of(sink.dataSchema()))
                        .forEach(breakage -> readers.computeIfAbsent(describe(breakage), change -> new ArrayList<>())
                                .add("\"" + breakage.app() + "\""));
                readers.forEach((change, apps) -> problems.add(
                        Problems.Severity.WARNING,
                        place,
                        "stage \"" + sink.name() + "\" " + change + " in the dataset \""
                                + data.get().name() + "\", and the "
                                + (apps.size() == 1
                                        ? "pipeline " + apps.get(0) + " reads"
                                        : "pipelines " + String.join(", ", apps) + " read")
                                + " that field."));
            } catch (IOException e) {
                problems.add(
                        Problems.Severity.WARNING,
                        place,
                        "cannot tell who reads what this pipeline writes. " + e.getMessage());
                return;
            }
        }
    }

    private static String describe(Breakage breakage) {
        return breakage.now()
                .map(type -> "retypes \"" + breakage.field() + "\" from " + breakage.was() + " to " + type)
                .orElse("drops \"" + breakage.field() + "\"");
    }
}
