package dev.weir.service.apps;

import dev.weir.etl.text.PipelineText;
import dev.weir.metadata.entity.Document;
import dev.weir.metadata.entity.NoSuchEntityException;
import dev.weir.service.store.TextRows;
import dev.weir.values.Suggestions;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * An app's current pipeline, as its row stores it. The instances are in the same row, so that an app cannot be deleted while it has one.
 *
 * @param life an id that tells the app from earlier apps of the same name, whose versions and cases may not all have been deleted
 * @param trusted whether the administrator wrote the text
 * @param version the number of the frozen version that has this text, or 0 if there is none
 */
public record WorkingCopy(
        String life,
        String revision,
        PipelineText text,
        String author,
        boolean trusted,
        long version,
        Map<String, Instance> instances)
        implements Revised {
    public Instance instance(String name) {
        return Optional.ofNullable(instances.get(name))
                .orElseThrow(() -> new NoSuchEntityException(
                        "The app has no instance \"" + name + "\"." + Suggestions.hint(name, instances.keySet())));
    }

    WorkingCopy with(Map<String, Instance> others) {
        return new WorkingCopy(life, revision, text, author, trusted, version, others);
    }

    WorkingCopy frozenAs(long number) {
        return new WorkingCopy(life, revision, text, author, trusted, number, instances);
    }

    /** Returns a copy that also lists the given files. A file that is listed already keeps its hash. */
    public WorkingCopy alsoCarrying(Map<String, String> files) {
        Map<String, String> all = new TreeMap<>(files);
        all.putAll(text.files());
        return new WorkingCopy(life, revision, text.withFiles(all), author, trusted, version, instances);
    }

    Document toDocument() {
        Map<String, Object> all = new TreeMap<>();
        instances.forEach((name, instance) -> all.put(
                name,
                new Document()
                        .with("params", instance.params())
                        .with("trusted", instance.trusted())
                        .with("author", instance.author())
                        .members()));
        return TextRows.of(text)
                .with("life", life)
                .with("revision", revision)
                .with("author", author)
                .with("trusted", trusted)
                .with("frozen", version)
                .with("instances", all);
    }

    static WorkingCopy of(Document row) {
        Map<String, Instance> instances = new TreeMap<>();
        row.<Map<String, Map<String, Object>>>get("instances").forEach((name, members) -> {
            Document instance = new Document(members);
            instances.put(
                    name, new Instance(instance.get("params"), instance.flag("trusted"), instance.text("author")));
        });
        return new WorkingCopy(
                row.get("life"),
                row.get("revision"),
                TextRows.textIn(row),
                row.get("author"),
                row.flag("trusted"),
                row.number("frozen"),
                instances);
    }
}
