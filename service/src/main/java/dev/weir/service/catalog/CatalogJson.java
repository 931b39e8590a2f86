package dev.weir.service.catalog;

import dev.weir.metadata.MetadataStore;
import dev.weir.metadata.description.FieldId;
import dev.weir.metadata.entity.EntityId;
import dev.weir.metadata.entity.MetadataRecord;
import dev.weir.metadata.lineage.DatasetGraph;
import dev.weir.metadata.lineage.FieldLineage;
import dev.weir.metadata.lineage.LineageRelation;
import dev.weir.metadata.search.Hit;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The catalog's answers as the REST API and {@code --json} give them. */
public final class CatalogJson {
    private CatalogJson() {}

    private static Map<String, Object> object(Object... pairs) {
        Map<String, Object> json = new LinkedHashMap<>();
        for (int i = 0; i < pairs.length; i += 2) {
            json.put((String) pairs[i], pairs[i + 1]);
        }
        return json;
    }

    public static Map<String, Object> scope(MetadataRecord record) {
        return object(
                "scope",
                record.scope(),
                "properties",
                record.metadata().properties(),
                "tags",
                record.metadata().tags());
    }

    public static Map<String, Object> withTime(MetadataRecord record) {
        Map<String, Object> json = object("time", record.time());
        json.putAll(scope(record));
        return json;
    }

    public static Map<String, Object> withPath(MetadataRecord record) {
        Map<String, Object> json = object("path", record.entity().path());
        json.putAll(scope(record));
        return json;
    }

    public static Map<String, Object> hit(Hit hit) {
        return object(
                "type", hit.entity().type(),
                "name", hit.entity().name(),
                "path", hit.entity().path(),
                "matches",
                        hit.matches().stream()
                                .map(match ->
                                        object("scope", match.scope(), "key", match.key(), "value", match.value()))
                                .toList());
    }

    public static Map<String, Object> lineage(DatasetGraph graph, MetadataStore metadata) throws IOException {
        List<String> deleted = new ArrayList<>();
        for (EntityId entity : graph.relations().stream()
                .flatMap(each -> Stream.of(each.data(), each.app()))
                .distinct()
                .toList()) {
            if (!metadata.exists(entity)) {
                deleted.add(entity.path());
            }
        }
        Map<String, Object> aliases = new LinkedHashMap<>();
        graph.aliases()
                .forEach((data, others) -> aliases.put(
                        data.name(), others.stream().map(EntityId::name).toList()));
        return object(
                "relations",
                graph.relations().stream()
                        .map(relation -> relation(relation, graph.stale().contains(relation)))
                        .toList(),
                "aliases",
                aliases,
                "deleted",
                deleted,
                "truncated",
                graph.truncated());
    }

    private static Map<String, Object> relation(LineageRelation relation, boolean isStale) {
        EntityId data = relation.data();
        EntityId app = relation.app();
        Map<String, Object> json = object(
                "data",
                String.join(".", data.type().toString(), data.namespace(), data.name()),
                "program",
                String.join(
                        ".",
                        EntityId.WORKFLOWS,
                        app.namespace(),
                        app.name(),
                        app.workflow().name()),
                "accesses",
                relation.accesses(),
                "runs",
                relation.runs());
        if (isStale) {
            json.put("stale", true);
        }
        return json;
    }

    public static Map<String, Object> lineage(FieldLineage lineage) {
        return object(
                "incoming", lineage.origins().stream().map(CatalogJson::field).toList(),
                "outgoing",
                        lineage.dependents().stream().map(CatalogJson::field).toList(),
                "steps",
                        Stream.concat(lineage.incoming().stream(), lineage.outgoing().stream())
                                .distinct()
                                .map(step -> object(
                                        "from",
                                        field(step.from()),
                                        "app",
                                        step.app().name(),
                                        "to",
                                        field(step.to())))
                                .toList());
    }

    private static Map<String, Object> field(FieldId field) {
        return object("dataset", field.data().name(), "field", field.field());
    }
}
