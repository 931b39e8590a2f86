package dev.weir.benchmark;

import dev.weir.api.io.Dataset;
import dev.weir.api.io.SourceDefinition;
import dev.weir.api.schema.Schema;
import dev.weir.api.schema.Type;
import dev.weir.it.HBase;
import dev.weir.metadata.Catalog;
import dev.weir.metadata.description.Actor;
import dev.weir.metadata.description.DataSchema;
import dev.weir.metadata.description.Declaration;
import dev.weir.metadata.entity.EntityId;
import dev.weir.metadata.entity.Metadata;
import dev.weir.metadata.search.SearchRequest;
import dev.weir.store.Store;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;

/** Times the first page of searches among 10,000 and then 100,000 datasets of 20 fields. */
final class SearchBenchmark {
    private static final String NAMESPACE = "default";
    private static final int BATCH = 2000;
    private static final int WARM_UP = 300;
    private static final int SEARCHES = 500;
    private static final List<String> TYPES = List.of("long", "string", "decimal(9,2)", "date", "timestamp", "boolean");

    private final Random random = new Random(1);
    private final List<String> words =
            Stream.generate(this::word).distinct().limit(2000).toList();
    private final Catalog catalog;
    private int size;

    private SearchBenchmark(Catalog catalog) {
        this.catalog = catalog;
    }

    static void run(Path folder, boolean onHBase) throws IOException {
        Path home = folder.resolve("search");
        org.apache.commons.io.FileUtils.deleteDirectory(home.toFile());
        System.setProperty("weir.test.build", home.toString());
        Configuration configuration = onHBase ? HBase.configuration() : new Configuration();
        System.out.println(
                "\n| " + (onHBase ? "HBase" : "SQLite")
                        + " | a rare word | a word that all have | a two-letter prefix | two words |\n| --- | --- | --- | --- | --- |");
        try (Catalog catalog = new Catalog(Store.of(configuration, home).open(Catalog.TABLES, configuration))) {
            SearchBenchmark benchmark = new SearchBenchmark(catalog);
            for (int size : List.of(10_000, 100_000)) {
                benchmark.growTo(size);
                benchmark.measure();
            }
        }
    }

    private String word() {
        return IntStream.range(0, 3)
                .mapToObj(i -> "" + "bcdfghklmnprstvz".charAt(random.nextInt(16)) + "aeiou".charAt(random.nextInt(5)))
                .collect(Collectors.joining());
    }

    /** Half of all uses fall on 45 of the words, as a few names are in most real schemas. */
    private String anyWord() {
        return words.get((int) Math.pow(words.size(), random.nextDouble()) - 1);
    }

    private void growTo(int target) throws IOException {
        while (size < target) {
            List<Declaration> declarations = new ArrayList<>();
            Map<EntityId, UnaryOperator<Metadata>> owned = new HashMap<>();
            for (int i = 0; i < BATCH; i++, size++) {
                Map<String, Type> fields = new LinkedHashMap<>();
                while (fields.size() < 20) {
                    fields.put(
                            anyWord() + (random.nextInt(3) == 0 ? "_id" : ""),
                            Type.parse(TYPES.get(random.nextInt(TYPES.size()))));
                }
                EntityId entity = EntityId.dataset(NAMESPACE, anyWord() + "_" + size);
                declarations.add(new Declaration(
                        entity,
                        "",
                        new Dataset(
                                "path",
                                "hdfs://lake/" + entity.name(),
                                Map.of("format", "csv"),
                                Optional.of(new SourceDefinition("read-file", Map.of()))),
                        DataSchema.of(Schema.of(fields))));
                Metadata metadata =
                        new Metadata(Map.of("owner", "team" + random.nextInt(20)), Set.of("batch" + size / 5));
                owned.put(entity, had -> metadata);
            }
            catalog.updater().declared(declarations, Actor.UNKNOWN, Instant.now());
            catalog.metadata().update(owned);
        }
    }

    private void measure() throws IOException {
        List<Supplier<String>> kinds = List.of(
                () -> "batch" + random.nextInt(size / 5),
                () -> "lake",
                () -> anyWord().substring(0, 2) + "*",
                () -> words.get(random.nextInt(10)) + " team" + random.nextInt(20));
        StringBuilder line = new StringBuilder(String.format(Locale.ROOT, "| %,d datasets |", size));
        for (Supplier<String> queries : kinds) {
            double[] millis = new double[SEARCHES];
            for (int i = -WARM_UP; i < SEARCHES; i++) {
                SearchRequest request =
                        new SearchRequest(NAMESPACE, queries.get(), Optional.empty(), SearchRequest.DEFAULT_LIMIT, "");
                long start = System.nanoTime();
                if (catalog.metadata().search(request).hits().isEmpty()) {
                    throw new IllegalStateException("Nothing matches " + request.query());
                }
                millis[Math.max(i, 0)] = (System.nanoTime() - start) / 1e6;
            }
            Arrays.sort(millis);
            line.append(
                    String.format(Locale.ROOT, " %.1f / %.1f ms |", millis[SEARCHES / 2], millis[SEARCHES * 99 / 100]));
        }
        System.out.println(line);
    }
}
