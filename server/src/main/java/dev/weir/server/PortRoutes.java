package dev.weir.server;

import dev.weir.api.schema.Field;
import dev.weir.api.value.Text;
import dev.weir.metadata.entity.Document;
import dev.weir.preview.inspect.ColumnProfile;
import dev.weir.preview.inspect.Histogram;
import dev.weir.preview.store.PortRecords;
import dev.weir.service.operations.PreviewOperations;
import dev.weir.values.convert.JsonWriter;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The routes that show a preview one port at a time. Each value is a string of JSON, so that no client rounds a number. */
record PortRoutes(PreviewOperations previews) {
    List<Endpoint> routes() {
        return List.of(
                RouteSpec.get("previews/{id}/ports", "How many records left by each port.")
                        .answer("PortCounts")
                        .to(request -> Reply.ok(previews.portCounts(request.caller(), PreviewRoutes.id(request)))),
                RouteSpec.get("previews/{id}/ports/{port}", "A port's records, each cell as a string of JSON.")
                        .answer("PortRecords")
                        .to(request -> Reply.ok(table(records(request)))),
                RouteSpec.get(
                                "previews/{id}/ports/{port}/profile",
                                "The figures and the histogram of each of a port's columns.")
                        .answer("ColumnProfile[]")
                        .to(request -> {
                            PortRecords records = records(request);
                            return Reply.each(records.columns(), column -> profile(column, records.values(column)));
                        }));
    }

    private PortRecords records(Request request) throws IOException {
        return previews.portRecords(request.caller(), PreviewRoutes.id(request), request.part("port"));
    }

    private static Document table(PortRecords records) {
        return new Document()
                .with(
                        "columns",
                        records.columns().stream()
                                .map(column -> Map.of(
                                        "name",
                                        column.name(),
                                        "type",
                                        column.type().toString()))
                                .toList())
                .with(
                        "rows",
                        records.rows().stream()
                                .map(row -> records.columns().stream()
                                        .map(column -> row.containsKey(column.name())
                                                ? JsonWriter.toText(row.get(column.name()))
                                                : Text.EMPTY)
                                        .toList())
                                .toList())
                .with("truncated", records.truncated());
    }

    private static Map<String, Object> profile(Field column, List<@Nullable Object> values) {
        ColumnProfile profile = ColumnProfile.of(column, values);
        Map<String, Object> figures = new LinkedHashMap<>();
        profile.figures().keySet().forEach(name -> figures.put(name, JsonWriter.toText(profile.shown(name))));
        Histogram histogram = Histogram.of(values);
        return new Document()
                .with("name", column.name())
                .with("nulls", profile.nulls())
                .with("distinct", profile.distinct())
                .with("figures", figures)
                .with("ranges", histogram.ranges())
                .with(
                        "bars",
                        histogram.bars().stream()
                                .map(bar -> Map.of(
                                        "low",
                                        JsonWriter.toText(bar.low()),
                                        "high",
                                        JsonWriter.toText(bar.high()),
                                        "count",
                                        bar.count()))
                                .toList())
                .members();
    }
}
