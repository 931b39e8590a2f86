package dev.weir.cli;

import dev.weir.api.UserException;
import dev.weir.etl.jar.PluginJar;
import dev.weir.etl.text.PipelineText;
import dev.weir.metadata.entity.EntityId;
import dev.weir.metadata.entity.EntityType;
import dev.weir.metadata.entity.Metadata;
import dev.weir.metadata.entity.MetadataRecord;
import dev.weir.metadata.entity.MetadataScope;
import dev.weir.metadata.rows.IndexCheck;
import dev.weir.service.apps.Precondition;
import dev.weir.service.catalog.CatalogJson;
import dev.weir.service.operations.MetadataOperations;
import dev.weir.service.operations.ServiceJson;
import dev.weir.service.operations.Submission;
import dev.weir.values.Suggestions;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine;

@CommandLine.Command(
        name = "metadata",
        description = "Shows and changes what the catalog knows.",
        footer = {
            "",
            "An ENTITY is datasets/NAME, apps/NAME, apps/NAME/workflows/main, apps/NAME/mapreduce/PHASE, streams/NAME,"
                    + " streams/NAME/views/NAME or artifacts/NAME/versions/VERSION. Any other text is a dataset's name."
        })
final class MetadataCommand extends ServiceCommand {
    private static final Pattern NESTED =
            Pattern.compile("(?s)(apps|streams|artifacts)/(.+)/(workflows|mapreduce|views|versions)/(.+)");

    /** The option that chooses scopes. */
    static final class Scopes {
        @CommandLine.Option(names = "--scope", paramLabel = "SCOPE", description = "user or system; both by default.")
        private String scope = "";

        List<MetadataScope> chosen() {
            return scope.isEmpty() ? List.of(MetadataScope.values()) : List.of(MetadataScope.parse(scope));
        }
    }

    MetadataCommand(Environment environment) {
        super(environment);
    }

    static EntityId entity(String namespace, String text) {
        Matcher nested = NESTED.matcher(text);
        return (nested.matches()
                        ? EntityId.ofPath(
                                namespace, List.of(nested.group(1), nested.group(2), nested.group(3), nested.group(4)))
                        : Optional.<EntityId>empty())
                .or(() -> EntityId.ofPath(namespace, List.of(text.split("/", 2))))
                .orElseGet(() -> EntityId.dataset(namespace, text));
    }

    private EntityId entity(String text) throws IOException {
        return entity(environment.namespace(), text);
    }

    private MetadataOperations metadata() {
        return service().metadata();
    }

    private Metadata ofUser(String entity) throws IOException {
        return metadata().merged(caller(), entity(entity), List.of(MetadataScope.USER));
    }

    private void print(
            List<MetadataRecord> records,
            Function<MetadataRecord, Object> asJson,
            Function<MetadataRecord, String> heading) {
        if (json) {
            environment.console().json(records.stream().map(asJson).toList());
            return;
        }
        StringJoiner text = new StringJoiner("\n\n");
        for (MetadataRecord record : records) {
            TextTable table = new TextTable(2);
            record.metadata()
                    .properties()
                    .forEach((key, value) -> table.row(TextTable.oneLine(key), TextTable.oneLine(value)));
            if (!record.metadata().tags().isEmpty()) {
                table.row(
                        "tags:",
                        TextTable.oneLine(String.join(", ", record.metadata().tags())));
            }
            text.add(heading.apply(record) + record.scope().name().toLowerCase(Locale.ROOT) + "\n"
                    + (record.metadata().equals(Metadata.EMPTY) ? "nothing" : table.toString())
                            .indent(2)
                            .stripTrailing());
        }
        environment.console().result(text.toString());
    }

    @CommandLine.Command(name = "show", description = "Shows an entity's properties and tags.")
    void showScopes(@CommandLine.Parameters(paramLabel = "ENTITY") String entity, @CommandLine.Mixin Scopes scopes)
            throws IOException {
        print(metadata().get(caller(), entity(entity), scopes.chosen()), CatalogJson::scope, record -> "");
    }

    @CommandLine.Command(name = "history", description = "Shows what an entity has had, newest first.")
    void history(
            @CommandLine.Parameters(paramLabel = "ENTITY") String entity,
            @CommandLine.Mixin Scopes scopes,
            @CommandLine.Option(
                            names = "--limit",
                            paramLabel = "N",
                            defaultValue = "20",
                            description = "The most versions to show; 20 by default.")
                    int limit)
            throws IOException {
        print(
                metadata().history(caller(), entity(entity), scopes.chosen(), Optional.empty(), limit),
                CatalogJson::withTime,
                record -> record.time() + " ");
    }

    @CommandLine.Command(
            name = "at-run",
            description = "Shows the metadata of a run's app, programs and data, as it was then.")
    void atRun(
            @CommandLine.Parameters(paramLabel = "APP") String app,
            @CommandLine.Parameters(paramLabel = "RUN") String run)
            throws IOException {
        EntityId program = EntityId.app(environment.namespace(), app.replaceFirst("^apps/", ""))
                .workflow();
        print(metadata().atRun(caller(), program, run), CatalogJson::withPath, record -> record.entity() + " ");
    }

    @CommandLine.Command(name = "set", description = "Sets properties.")
    void set(
            @CommandLine.Parameters(index = "0", paramLabel = "ENTITY") String entity,
            @CommandLine.Parameters(index = "1..*", arity = "1..*", paramLabel = "KEY=VALUE")
                    Map<String, String> properties)
            throws IOException {
        metadata().setProperties(caller(), entity(entity), properties);
        showDone();
    }

    @CommandLine.Command(name = "unset", description = "Removes properties.")
    void unset(
            @CommandLine.Parameters(index = "0", paramLabel = "ENTITY") String entity,
            @CommandLine.Parameters(index = "1..*", arity = "1..*", paramLabel = "KEY") Set<String> keys)
            throws IOException {
        requireAll(keys, ofUser(entity).properties().keySet(), "property");
        for (String key : keys) {
            metadata().removeProperty(caller(), entity(entity), key);
        }
        showDone();
    }

    @CommandLine.Command(name = "tag", description = "Adds tags.")
    void tag(
            @CommandLine.Parameters(index = "0", paramLabel = "ENTITY") String entity,
            @CommandLine.Parameters(index = "1..*", arity = "1..*", paramLabel = "TAG") Set<String> tags)
            throws IOException {
        metadata().addTags(caller(), entity(entity), tags);
        showDone();
    }

    @CommandLine.Command(name = "untag", description = "Removes tags.")
    void untag(
            @CommandLine.Parameters(index = "0", paramLabel = "ENTITY") String entity,
            @CommandLine.Parameters(index = "1..*", arity = "1..*", paramLabel = "TAG") Set<String> tags)
            throws IOException {
        requireAll(tags, ofUser(entity).tags(), "tag");
        for (String tag : tags) {
            metadata().removeTag(caller(), entity(entity), tag);
        }
        showDone();
    }

    private static void requireAll(Set<String> wanted, Set<String> had, String what) {
        for (String each : wanted) {
            if (!had.contains(each)) {
                throw new UserException(
                        "It has no " + what + " \"" + each + "\" in the user scope." + Suggestions.hint(each, had));
            }
        }
    }

    @CommandLine.Command(name = "clear", description = "Removes all of an entity's user metadata.")
    void clear(@CommandLine.Parameters(paramLabel = "ENTITY") String entity) throws IOException {
        metadata().clear(caller(), entity(entity));
        showDone();
    }

    @CommandLine.Command(name = "keys", description = "Lists the keys that are in use.")
    void keys(@CommandLine.Mixin Scopes scopes) throws IOException {
        list(metadata().keys(caller(), environment.namespace(), scopes.chosen()));
    }

    @CommandLine.Command(name = "tags", description = "Lists the tags that are in use.")
    void tags(@CommandLine.Mixin Scopes scopes) throws IOException {
        list(metadata().tags(caller(), environment.namespace(), scopes.chosen()));
    }

    private void list(Set<String> texts) {
        if (json) {
            environment.console().json(texts);
        } else {
            texts.stream().map(TextTable::oneLine).forEach(environment.console()::result);
        }
    }

    @CommandLine.Command(
            name = "put",
            description =
                    "Makes or changes an app, a dataset, a stream or a view from its definition, in YAML or JSON.")
    void put(
            @CommandLine.Parameters(paramLabel = "ENTITY") String entity,
            @CommandLine.Parameters(paramLabel = "FILE") Path file)
            throws IOException {
        EntityId id = entity(entity);
        PipelineText text = PipelineText.read(file, "definition file");
        List<String> warnings = id.type() == EntityType.APP
                ? service()
                        .apps()
                        .deploy(
                                caller(),
                                new Submission(id.namespace(), id.name(), text, Map.of(), false),
                                false,
                                Precondition.NONE)
                        .warnings()
                : service().entities().declare(caller(), id, text);
        show(Map.of("warnings", warnings), answer -> "");
    }

    @CommandLine.Command(name = "get", description = "Prints an entity's definition as JSON.")
    void get(@CommandLine.Parameters(paramLabel = "ENTITY") String entity) throws IOException {
        EntityId id = entity(entity);
        Object definition = id.type() == EntityType.APP
                ? ServiceJson.pipeline(service().apps().get(caller(), id).text())
                : service().entities().definition(caller(), id);
        environment.console().out().println(toJson(definition));
    }

    @CommandLine.Command(
            name = "owner",
            description = "Prints who owns a dataset, a stream or a view, or gives it to a user.")
    void owner(
            @CommandLine.Parameters(paramLabel = "ENTITY") String entity,
            @CommandLine.Parameters(paramLabel = "USER", arity = "0..1") Optional<String> user)
            throws IOException {
        String owner = user.isPresent()
                ? service().entities().setOwner(caller(), entity(entity), user.get())
                : service().entities().owner(caller(), entity(entity));
        show(Map.of("owner", owner), answer -> owner.isEmpty() ? "It has no owner." : owner);
    }

    @CommandLine.Command(name = "delete", description = "Removes an entity and its metadata. Its data stays.")
    void delete(@CommandLine.Parameters(paramLabel = "ENTITY") String entity) throws IOException {
        EntityId id = entity(entity);
        switch (id.type()) {
            case APP -> service().apps().delete(caller(), id, Precondition.NONE);
            case ARTIFACT ->
                service()
                        .artifacts()
                        .delete(
                                caller(),
                                id.namespace(),
                                new PluginJar.Artifact(
                                        id.parts().get(0), id.parts().get(1)));
            default -> service().entities().delete(caller(), id);
        }
        showDone();
    }

    @CommandLine.Command(
            name = "check",
            description = "Compares the search index with the entities of every namespace.")
    int check(
            @CommandLine.Option(
                            names = "--repair",
                            description = "Adds the rows that it lacks, and removes those that nothing needs.")
                    boolean repair)
            throws IOException {
        List<IndexCheck.Result> results =
                repair ? metadata().repairIndex(caller()) : metadata().checkIndex(caller());
        if (json) {
            environment
                    .console()
                    .json(results.stream()
                            .map(result -> new TreeMap<>(Map.of(
                                    "scope",
                                    result.scope(),
                                    "entities",
                                    result.entities(),
                                    "missing",
                                    result.missing(),
                                    "surplus",
                                    result.surplus())))
                            .toList());
        } else {
            TextTable table = new TextTable(4, 1, 2, 3);
            table.row(
                    "scope",
                    "entities",
                    repair ? "rows added" : "rows missing",
                    repair ? "rows removed" : "surplus rows");
            results.forEach(result -> table.row(
                    result.scope().name().toLowerCase(Locale.ROOT),
                    Long.toString(result.entities()),
                    Long.toString(result.missing()),
                    Long.toString(result.surplus())));
            environment.console().result(table.toString());
        }
        if (!repair && results.stream().anyMatch(result -> result.missing() > 0)) {
            environment.console().message("Searches miss some entities. Add --repair to rebuild the index.");
            return Main.FAILED;
        }
        return 0;
    }
}
