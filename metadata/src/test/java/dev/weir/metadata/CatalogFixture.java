package dev.weir.metadata;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.api.io.Dataset;
import dev.weir.api.schema.Type;
import dev.weir.metadata.description.Access;
import dev.weir.metadata.description.Actor;
import dev.weir.metadata.description.AppDescription;
import dev.weir.metadata.description.DataSchema;
import dev.weir.metadata.description.DataUse;
import dev.weir.metadata.description.Declaration;
import dev.weir.metadata.description.FieldId;
import dev.weir.metadata.description.RunEntry;
import dev.weir.metadata.entity.EntityId;
import dev.weir.metadata.entity.Metadata;
import dev.weir.metadata.entity.MetadataScope;
import dev.weir.metadata.search.SearchPage;
import dev.weir.metadata.search.SearchRequest;
import dev.weir.store.Store;
import dev.weir.store.Table;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A catalog whose tables are watched, with a namespace of its own for each test. */
public abstract class CatalogFixture {
    public static final List<MetadataScope> BOTH = List.of(MetadataScope.values());

    @TempDir
    public Path home;

    public final Map<String, String> properties;
    public final WatchedTables watched = new WatchedTables();
    public String namespace = "n" + UUID.randomUUID();
    public List<Table> tables;
    public Catalog catalog;
    public MetadataStore store;

    public CatalogFixture(Map<String, String> properties) {
        this.properties = properties;
    }

    @BeforeEach
    void open() throws IOException {
        Configuration configuration = new Configuration();
        properties.forEach(configuration::set);
        tables = Store.of(configuration, home).open(Catalog.TABLES, configuration);
        catalog = new Catalog(watched.wrap(tables));
        store = catalog.metadata();
    }

    @AfterEach
    void close() throws IOException {
        new Catalog(tables).close();
    }

    public EntityId id(String name) {
        return EntityId.dataset(namespace, name);
    }

    public static DataSchema schema(String fields) {
        return DataSchema.of(Type.parse("record<" + fields + ">").members());
    }

    public Declaration declaration(String name, String fields) {
        return new Declaration(id(name), "", new Dataset("", "", Map.of(), Optional.empty()), schema(fields));
    }

    public void declare(String name, String fields) throws IOException {
        catalog.updater().declared(List.of(declaration(name, fields)), Actor.UNKNOWN, Instant.now());
    }

    public void add(String name, Map<String, String> properties, String... tags) throws IOException {
        store.update(id(name), had -> had.with(new Metadata(properties, Set.of(tags))));
    }

    public Metadata user(String name) throws IOException {
        return store.get(id(name), MetadataScope.USER).metadata();
    }

    public List<String> search(String query) throws IOException {
        return search(query, 100);
    }

    /** Every page. */
    public List<String> search(String query, int limit) throws IOException {
        List<String> names = new ArrayList<>();
        for (Optional<String> cursor = Optional.of(""); cursor.isPresent(); ) {
            SearchPage page = store.search(new SearchRequest(namespace, query, Optional.empty(), limit, cursor.get()));
            page.hits().forEach(hit -> names.add(hit.entity().name()));
            cursor = page.next();
            assertThat(page.hits()).hasSizeBetween(cursor.isPresent() ? limit : names.isEmpty() ? 0 : 1, limit);
        }
        return names;
    }

    /** A run whose one output field, x, comes from the x of each input. */
    public RunEntry run(String app, long second, int jobs, List<String> reads, List<String> writes) {
        EntityId id = EntityId.app(namespace, app);
        Map<EntityId, Metadata> programs = new HashMap<>(Map.of(id.workflow(), Metadata.EMPTY));
        IntStream.range(0, jobs)
                .forEach(job -> programs.put(id.program(EntityId.MAPREDUCE, "job" + job), Metadata.EMPTY));
        Function<String, Optional<Dataset>> data =
                name -> Optional.of(new Dataset("", "at/" + name.replace("./", ""), Map.of(), Optional.empty()));
        Set<FieldId> origins =
                reads.stream().map(name -> new FieldId(id(name), "x")).collect(Collectors.toSet());
        List<DataUse> uses = Stream.concat(
                        reads.stream()
                                .map(name -> new DataUse(
                                        "in",
                                        id(name),
                                        Access.READ,
                                        schema("x: long"),
                                        data.apply(name),
                                        Set.of("x"),
                                        Map.of())),
                        writes.stream()
                                .map(name -> new DataUse(
                                        "out",
                                        id(name),
                                        Access.WRITE,
                                        schema("x: long"),
                                        data.apply(name),
                                        Set.of(),
                                        Map.of("x", origins))))
                .toList();
        Instant time = Instant.ofEpochSecond(second);
        return new RunEntry(
                app + second,
                time,
                time,
                time.toString(),
                Actor.UNKNOWN,
                new AppDescription(id, Metadata.EMPTY, programs, Map.of(), uses),
                Map.of("out", second));
    }
}
