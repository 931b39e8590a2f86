package dev.weir.it;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.metadata.CatalogFixture;
import dev.weir.metadata.WatchedTables;
import dev.weir.metadata.entity.Metadata;
import dev.weir.metadata.entity.MetadataRecord;
import dev.weir.metadata.entity.MetadataScope;
import dev.weir.metadata.lineage.LineageWindow;
import dev.weir.store.Table;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.junit.jupiter.api.Test;

/** What the catalog holds after crashes, and writers that race. */
abstract class CrashContract extends CatalogFixture {
    private interface Step {
        void run() throws IOException;
    }

    CrashContract(Map<String, String> properties) {
        super(properties);
    }

    /** Runs a step with a crash at each of its writes in turn, each time in a new namespace. */
    private void crashEverywhere(Step setUp, Step step, Step whateverHappened, Step onceRepeated) throws IOException {
        int crashes = 0;
        for (boolean crashed = true; crashed; crashes++) {
            namespace = "n" + UUID.randomUUID();
            setUp.run();
            watched.crashAt = watched.writes + crashes / 2;
            watched.partly = crashes % 2 == 1;
            try {
                step.run();
                crashed = false;
            } catch (WatchedTables.Crash expected) {
                watched.crashAt = -1;
                whateverHappened.run();
                step.run();
            }
            watched.crashAt = -1;
            whateverHappened.run();
            onceRepeated.run();
        }
        assertThat(crashes).isGreaterThan(6);
        assertThat(store.check(true))
                .allMatch(result -> result.missing() == 0)
                .anyMatch(result -> result.surplus() > 0);
        assertThat(store.check(false)).allMatch(result -> result.missing() + result.surplus() == 0);
        whateverHappened.run();
    }

    @Test
    void aCrashInAChangeLeavesTheOldOrTheNewAndTheSearchAgrees() throws IOException {
        Metadata before = new Metadata(Map.of("team", "old crew"), Set.of("kept", "gone"));
        Metadata after = new Metadata(Map.of("team", "new crew"), Set.of("kept", "added"));
        crashEverywhere(
                () -> {
                    declare("d", "x: long");
                    store.update(id("d"), had -> before);
                },
                () -> store.update(id("d"), had -> after),
                () -> {
                    boolean changed = user("d").equals(after);
                    assertThat(user("d")).isIn(before, after);
                    assertThat(search("crew kept")).containsExactly("d");
                    assertThat(search("old OR gone")).hasSize(changed ? 0 : 1);
                    assertThat(search("team: new OR tags: add*")).hasSize(changed ? 1 : 0);
                    assertThat(store.tags(namespace, BOTH)).isEqualTo(user("d").tags());
                    assertThat(store.history(id("d"), List.of(MetadataScope.USER), 10).stream()
                                    .map(MetadataRecord::metadata))
                            .isEqualTo(changed ? List.of(after, before) : List.of(before));
                },
                () -> assertThat(user("d")).isEqualTo(after));
    }

    @Test
    void aCrashInADeletionNeverLetsOldMetadataReturn() throws IOException {
        crashEverywhere(
                () -> {
                    declare("d", "price: long");
                    add("d", Map.of(), "secret");
                },
                () -> catalog.updater().deleted(id("d")),
                () -> {
                    boolean exists = store.exists(id("d"));
                    assertThat(search("secret OR price OR *")).hasSize(exists ? 1 : 0);
                    if (!exists) {
                        declare("d", "other: long");
                        assertThat(user("d")).isEqualTo(Metadata.EMPTY);
                        assertThat(search("secret OR price")).isEmpty();
                        assertThat(store.tags(namespace, BOTH)).isEmpty();
                        assertThat(store.history(id("d"), BOTH, 10)).hasSize(1);
                        catalog.updater().deleted(id("d"));
                    }
                },
                () -> assertThat(store.exists(id("d"))).isFalse());
    }

    @Test
    void theEntryOfARunCanBeMadeAgainAfterACrash() throws IOException {
        long later = Instant.now().getEpochSecond() + 1000;
        crashEverywhere(
                () -> catalog.updater().ran(run("app", 1, 1, List.of("a"), List.of("b"))),
                () -> catalog.updater().ran(run("app", later, 0, List.of("a"), List.of("b"))),
                () -> {
                    String records = store.get(id("b"), MetadataScope.SYSTEM)
                            .metadata()
                            .properties()
                            .get("records");
                    assertThat(search("records: 1 OR " + later)).hasSize(1).isEqualTo(search("records: " + records));
                },
                () -> {
                    assertThat(search("*")).containsExactly("app", "a", "b", "main");
                    assertThat(catalog.lineage(id("b"), LineageWindow.parse("", "", 1))
                                    .relations())
                            .hasSize(2)
                            .allMatch(relation -> relation.runs().equals(List.of("app" + later, "app1")));
                });
    }

    @Test
    void noWriteOfSeveralProcessesIsLostThoughTheIndexIsRepairedMeanwhile() throws Exception {
        declare("shared", "x: long");
        add("shared", Map.of("last", "nobody"), "steady");
        List<Process> writers = new ArrayList<>();
        try {
            for (String name : List.of("p", "q", "r")) {
                List<String> command = Jars.java(System.getProperty("java.class.path"), CatalogWriter.class.getName());
                command.addAll(List.of(home.toString(), namespace, name));
                properties.forEach((key, value) -> command.add(key + "=" + value));
                writers.add(new ProcessBuilder(command)
                        .redirectErrorStream(true)
                        .redirectOutput(home.resolve(name + ".log").toFile())
                        .start());
            }
            while (writers.stream().anyMatch(Process::isAlive)) {
                assertThat(search("steady last:*")).containsExactly("shared");
                assertThat(store.check(true)).allMatch(result -> result.missing() == 0);
                Thread.sleep(50);
            }
            assertThat(writers).as(Files.readString(home.resolve("p.log"))).allMatch(writer -> writer.exitValue() == 0);
        } finally {
            writers.forEach(Process::destroyForcibly);
        }
        assertThat(user("shared").tags()).hasSize(3 * CatalogWriter.WRITES + 1);
        for (String tag : user("shared").tags()) {
            assertThat(search("tags:" + tag)).containsExactly("shared");
            assertThat(search("by" + tag))
                    .hasSize(user("shared").properties().get("last").equals("by" + tag) ? 1 : 0);
        }
        assertThat(store.history(id("shared"), List.of(MetadataScope.USER), 1000))
                .hasSize(3 * CatalogWriter.WRITES + 1);
    }

    @Test
    void aLostIndexIsRebuilt() throws IOException {
        declare("d", "price: long");
        add("d", Map.of("owner", "ann"));
        for (Table index : List.of(tables.get(1), tables.get(4))) {
            index.delete(dev.weir.store.RowKeys.scan(index, namespace.getBytes(UTF_8)).stream()
                    .map(Table.Row::key)
                    .toList());
        }
        assertThat(search("price ann")).isEmpty();
        assertThat(store.check(true)).allMatch(result -> result.missing() > 0);
        assertThat(search("price ann")).containsExactly("d");
    }
}
