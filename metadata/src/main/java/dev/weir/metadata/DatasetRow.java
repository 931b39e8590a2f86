package dev.weir.metadata;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.api.io.Dataset;
import dev.weir.api.io.SourceDefinition;
import dev.weir.api.schema.Field;
import dev.weir.api.schema.Schema;
import dev.weir.api.schema.Type;
import dev.weir.metadata.description.Actor;
import dev.weir.metadata.description.DataSchema;
import dev.weir.metadata.description.DataUse;
import dev.weir.metadata.description.Declaration;
import dev.weir.metadata.description.RunEntry;
import dev.weir.metadata.entity.Document;
import dev.weir.metadata.entity.EntityType;
import dev.weir.metadata.entity.Metadata;
import dev.weir.metadata.rows.Content;
import dev.weir.metadata.rows.Version;
import java.io.IOException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;

/**
 * Builds and reads the system-scope row of a dataset, a stream or a view. The row's attachment holds the source that reads the data, the
 * origin of that definition, and the owner.
 */
final class DatasetRow {
    private static final String DESCRIPTION = "description";
    static final String LOCATION = "location";
    private static final String OWNER = "owner";
    private static final String OWNING_APP = "owningApp";
    private static final List<String> OF_LAST_WRITE = List.of("last-run", "last-app", "last-written", "records");

    /** Where the row's definition came from. A definition from a read never replaces one that was written or declared. */
    private enum Origin {
        READ,
        WRITTEN,
        DECLARED
    }

    private DatasetRow() {}

    private static Optional<Document> attachment(Content content) throws IOException {
        return content.attachment().isEmpty()
                ? Optional.empty()
                : Optional.of(Document.parse(content.attachment().getBytes(UTF_8)));
    }

    static Optional<SourceDefinition> definition(Content content) throws IOException {
        return attachment(content).filter(json -> json.has("type")).map(DatasetRow::reader);
    }

    /**
     * Returns the source stored in an attachment. For CSV or TSV that Weir wrote, it adds the options that make every line a record, even a
     * line of only nulls, because rows stored by Weir 0.1 lack them.
     */
    private static SourceDefinition reader(Document attachment) {
        String type = attachment.get("type");
        Map<String, Object> properties = new LinkedHashMap<>(attachment.<Map<String, Object>>get("properties"));
        if (attachment.get("origin").equals(Origin.WRITTEN.name())
                && type.equals("read-file")
                && List.of("csv", "tsv").contains(properties.getOrDefault("format", ""))) {
            properties.putIfAbsent("blank-rows", "keep");
            properties.putIfAbsent("check-lines", "false");
        }
        return new SourceDefinition(type, properties);
    }

    /** Returns the row's ownership. A row stored by Weir 0.1 has no owner, and is attributed to the app that last wrote the data. */
    static Ownership ownership(Content content) throws IOException {
        return attachment(content)
                .filter(json -> json.has(OWNER))
                .map(json -> new Ownership(json.text(OWNER), json.text(OWNING_APP)))
                .orElse(new Ownership("", content.metadata().properties().getOrDefault(OF_LAST_WRITE.get(1), "")));
    }

    static Content ownedBy(Content content, Ownership ownership) throws IOException {
        Document json =
                attachment(content).orElseThrow().with(OWNER, ownership.owner()).with(OWNING_APP, ownership.app());
        return new Content(content.life(), content.metadata(), content.fields(), new String(json.toBytes(), UTF_8));
    }

    static String location(Content content) {
        return content.metadata().properties().getOrDefault(LOCATION, "");
    }

    /** Returns whether the actor may redefine the row freely, which anyone may if the entity does not exist. */
    static boolean mayChange(Content had, Actor actor, String app) throws IOException {
        return !had.exists() || ownership(had).allows(actor, app);
    }

    /**
     * Returns whether a write may update the row. Anyone who writes the data at its recorded location may, but moving it needs ownership.
     */
    static boolean mayWrite(Content had, DataUse use, Actor actor, String app) throws IOException {
        return location(had).equals(use.location()) || mayChange(had, actor, app);
    }

    /**
     * Sets the owner of a row that a run changes. The run's actor becomes the owner if the run creates or moves the dataset, or may take
     * over a dataset that has no owner. Otherwise the owner stays the same.
     */
    private static Content withOwner(Content had, Content now, RunEntry run) throws IOException {
        Ownership before = ownership(had);
        String app = run.app().id().name();
        boolean taken = !had.exists()
                || !location(had).equals(location(now))
                || (before.owner().isEmpty() && before.allows(run.actor(), app));
        return ownedBy(now, taken ? new Ownership(run.actor().asOwner(), app) : before);
    }

    /**
     * Returns the row's content after an actor declares the entity.
     *
     * @throws Ownership.NotOwnerException if the entity belongs to someone else
     */
    static Content declared(Version current, Declaration declaration, Actor actor, Instant time) throws IOException {
        if (!mayChange(current.content(), actor, "")) {
            throw new Ownership.NotOwnerException(declaration.entity(), ownership(current.content()));
        }
        Map<String, String> had = current.content().metadata().properties();
        Map<String, String> properties = new HashMap<>();
        if (Objects.equals(had.get(LOCATION), declaration.data().location())) {
            OF_LAST_WRITE.stream().filter(had::containsKey).forEach(key -> properties.put(key, had.get(key)));
        }
        if (!declaration.description().isEmpty()) {
            properties.put(DESCRIPTION, declaration.description());
        }
        if (declaration.entity().type() == EntityType.DATASET) {
            properties.put("writable", String.valueOf(properties.containsKey(OF_LAST_WRITE.get(0))));
        }
        return ownedBy(
                content(
                        declaration.schema(),
                        Optional.of(declaration.data()),
                        properties,
                        Origin.DECLARED,
                        time.toEpochMilli()),
                new Ownership(actor.asOwner(), ""));
    }

    static Content afterRead(Version current, DataUse use, RunEntry run) throws IOException {
        boolean onlyRead = attachment(current.content())
                .map(json -> json.get("origin").equals(Origin.READ.name()))
                .orElse(true);
        return onlyRead
                        && current.time() <= run.ended().toEpochMilli()
                        && mayChange(
                                current.content(), run.actor(), run.app().id().name())
                ? withOwner(
                        current.content(),
                        content(use.schema(), use.description(), Map.of("writable", "false"), Origin.READ, 0),
                        run)
                : current.content();
    }

    static Content afterWrite(Version current, DataUse use, RunEntry run) throws IOException {
        if (attachment(current.content())
                        .filter(json -> json.<Long>get("time") > run.ended().toEpochMilli())
                        .isPresent()
                || !mayWrite(current.content(), use, run.actor(), run.app().id().name())) {
            return current.content();
        }
        return withOwner(current.content(), written(current, use, run), run);
    }

    private static Content written(Version current, DataUse use, RunEntry run) throws IOException {
        Map<String, String> properties = new HashMap<>(Map.of("writable", "true"));
        List<Object> values = List.of(
                run.id(),
                run.app().id().name(),
                run.ended().truncatedTo(ChronoUnit.SECONDS),
                run.records(use.entity()));
        IntStream.range(0, values.size())
                .forEach(i -> properties.put(OF_LAST_WRITE.get(i), values.get(i).toString()));
        Optional.ofNullable(current.content().metadata().properties().get(DESCRIPTION))
                .ifPresent(text -> properties.put(DESCRIPTION, text));
        if (use.description().filter(Dataset::addedTo).isEmpty()) {
            return content(
                    use.schema(),
                    use.description(),
                    properties,
                    Origin.WRITTEN,
                    run.ended().toEpochMilli());
        }
        Dataset data = use.description().get();
        Map<String, String> had = current.content().metadata().properties();
        boolean same = data.location().equals(had.get(LOCATION));
        Schema all = same
                ? wider(
                        new DataSchema(had.getOrDefault(Content.SCHEMA, ""), List.of()).parse(),
                        use.schema().parse())
                : use.schema().parse();
        // Types that were not declared for the earlier records would change some of them, so those are left to be
        // guessed.
        boolean typed = same
                && definition(current.content())
                        .filter(source -> source.properties().containsKey(Content.SCHEMA))
                        .isPresent()
                && attachment(current.content())
                        .filter(json -> !json.get("origin").equals(Origin.READ.name()))
                        .isPresent();
        Optional<SourceDefinition> reader = data.reader().map(source -> {
            Map<String, Object> own = new LinkedHashMap<>(source.properties());
            if (own.remove(Content.SCHEMA) instanceof Map<?, ?> declared && typed) {
                boolean every = declared.keySet()
                        .containsAll(SourceDefinition.declaration(
                                        use.schema().parse().fields())
                                .keySet());
                Map<String, String> types = SourceDefinition.declaration(all.fields());
                types.keySet().removeIf(name -> !every && !declared.containsKey(name));
                own.put(Content.SCHEMA, types);
            }
            return new SourceDefinition(source.type(), own);
        });
        return content(
                DataSchema.of(all),
                Optional.of(new Dataset(data.namedBy(), data.location(), data.details(), reader)),
                properties,
                Origin.WRITTEN,
                run.ended().toEpochMilli());
    }

    /** Returns the union of two schemas' fields, each with a type that can read the values of either schema unchanged. */
    private static Schema wider(Schema earlier, Schema later) {
        Schema all = earlier;
        for (Field field : later.fields()) {
            Type had = earlier.indexOf(field.name()) < 0
                    ? Type.NULL
                    : earlier.field(earlier.indexOf(field.name())).type();
            Type type = field.type();
            boolean widens = had.is(Type.Kind.NULL)
                    || type.is(Type.Kind.NULL)
                    || had.kind() == type.kind()
                    || (had.isExact() && type.isExact());
            all = all.with(new Field(field.name(), widens ? had.common(type).orElse(Type.ANY) : Type.ANY));
        }
        return all;
    }

    /**
     * Returns a warning for the user if a run uses a dataset at another location than the catalog records, and either may not move it or
     * another pipeline wrote it last.
     */
    static Optional<String> moved(Content had, DataUse use, RunEntry run) throws IOException {
        if (use.description().isPresent()
                && !mayWrite(had, use, run.actor(), run.app().id().name())) {
            return Optional.of("The dataset \"" + use.entity().name() + "\" "
                    + ownership(had).describe()
                    + ". The catalog keeps it where it was, and not at " + use.location() + ", where stage \""
                    + use.stage()
                    + "\" has it. Give that stage a `dataset` name of its own.");
        }
        Map<String, String> properties = had.metadata().properties();
        String before = properties.getOrDefault(LOCATION, "");
        String writer = properties.getOrDefault(OF_LAST_WRITE.get(1), "");
        return use.description()
                .map(Dataset::location)
                .filter(location -> !before.isEmpty()
                        && !location.equals(before)
                        && !writer.isEmpty()
                        && !writer.equals(run.app().id().name()))
                .map(location -> "The pipeline \"" + writer + "\" last wrote the dataset \""
                        + use.entity().name() + "\" at " + before + ", and stage \"" + use.stage() + "\" has it at "
                        + location + ". If those are different data, give each a `dataset` name of its own.");
    }

    private static Content content(
            DataSchema schema, Optional<Dataset> data, Map<String, String> more, Origin origin, long time) {
        Map<String, String> properties = new HashMap<>();
        Document attachment = new Document().with("origin", origin.name()).with("time", time);
        Optional<SourceDefinition> reader = data.flatMap(Dataset::reader);
        reader.ifPresent(source -> {
            // Sort the properties, so that the same definition always gives the same text and does not create a new
            // version.
            attachment.with("type", source.type()).with("properties", new TreeMap<>(source.properties()));
            source.properties().forEach((key, value) -> {
                if (value instanceof String text
                        && !key.equals(data.orElseThrow().namedBy())) {
                    properties.put(key, text);
                }
            });
            properties.put("type", source.type());
        });
        data.ifPresent(dataset -> properties.putAll(dataset.details()));
        data.map(Dataset::location)
                .filter(location -> !location.isEmpty())
                .ifPresent(location -> properties.put(LOCATION, location));
        properties.put(Content.SCHEMA, schema.text());
        properties.put("readable", String.valueOf(reader.isPresent()));
        properties.putAll(more);
        return new Content(
                0, new Metadata(properties, Set.of()), schema.fields(), new String(attachment.toBytes(), UTF_8));
    }
}
