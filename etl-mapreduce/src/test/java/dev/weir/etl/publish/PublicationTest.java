package dev.weir.etl.publish;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.api.io.EventWriter;
import dev.weir.api.io.FileSink;
import dev.weir.api.io.FileSystems;
import dev.weir.api.plugin.TaskContext;
import dev.weir.etl.job.NioLocalFileSystem;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.FilterFileSystem;
import org.apache.hadoop.fs.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PublicationTest {
    private static final Map<String, String> OLD = files("""
            one.csv old, replaced/part-00000-old.csv old, replaced/_SUCCESS, appended/part-00000-old.csv old, appended/_SUCCESS,
            parted/k=0/part-00000-old.csv old, parted/k=1/part-00000-old.csv old, parted/_SUCCESS""");
    private static final Map<String, String> NEW = files("""
            one.csv h12, fresh.csv h12, replaced/part-00000-first.csv h1, replaced/part-00001-first.csv h2, replaced/_SUCCESS,
            appended/part-00000-old.csv old, appended/part-00000-first.csv h1, appended/part-00001-first.csv h2, appended/_SUCCESS,
            parted/k=0/part-00000-old.csv old, parted/k=1/part-00000-first.csv h1, parted/k=2/part-00000-first.csv h2, parted/_SUCCESS""");

    /** Each a name and its content. */
    private static Map<String, String> files(String list) {
        return Stream.of(list.split(",\\s+"))
                .map(file -> (file + " ").split(" ", -1))
                .collect(Collectors.toMap(file -> file[0], file -> file[1]));
    }

    @TempDir
    java.nio.file.Path folder;

    private final Configuration configuration = new Configuration();

    /** A local file system whose process dies at a chosen operation: that one and all after it fail. */
    public static final class Dying extends FilterFileSystem {
        public Dying() {
            super(new NioLocalFileSystem().getRawFileSystem());
        }

        static final AtomicInteger OPERATIONS_LEFT = new AtomicInteger();

        private static void operate() {
            if (OPERATIONS_LEFT.decrementAndGet() < 0) {
                throw new Death();
            }
        }

        /** Every move looks first, so this also stands for dying between any two moves. */
        @Override
        public boolean exists(Path path) throws IOException {
            operate();
            return super.exists(path);
        }

        @Override
        public boolean delete(Path path, boolean recursive) throws IOException {
            operate();
            return super.delete(path, recursive);
        }
    }

    private static final class Death extends Error {
        private static final long serialVersionUID = 1;
    }

    private record Headed(Destination destination) implements FileSink {
        @Override
        public EventWriter open(Parts parts, TaskContext task, Configuration configuration) {
            throw new AssertionError("The test writes the parts");
        }

        @Override
        public void writeEmpty(Path file, Configuration configuration) throws IOException {
            Files.writeString(FileSystems.toLocal(file), "h");
        }

        @Override
        public void join(List<Path> parts, Path whole, Configuration configuration) throws IOException {
            StringBuilder text = new StringBuilder("h");
            for (Path part : parts) {
                text.append(Files.readString(FileSystems.toLocal(part)).substring(1));
            }
            Files.writeString(FileSystems.toLocal(whole), text);
        }
    }

    @BeforeEach
    void useTheDyingFileSystem() {
        Dying.OPERATIONS_LEFT.set(Integer.MAX_VALUE);
        configuration.setClass("fs.file.impl", Dying.class, FileSystem.class);
        configuration.setBoolean("fs.file.impl.disable.cache", true);
    }

    private static Map<String, FileSink> sinks(java.nio.file.Path root) {
        Map<String, FileSink> sinks = new LinkedHashMap<>();
        BiConsumer<String, FileSink.Mode> add = (name, mode) -> sinks.put(
                name,
                new Headed(new FileSink.Destination(
                        root.resolve(name).toString(),
                        name.endsWith(".csv"),
                        ".csv",
                        mode,
                        false,
                        name.equals("parted") ? List.of("k") : List.of())));
        add.accept("replaced", FileSink.Mode.REPLACE);
        add.accept("one.csv", FileSink.Mode.REPLACE);
        add.accept("appended", FileSink.Mode.APPEND);
        add.accept("parted", FileSink.Mode.REPLACE_PARTITIONS);
        add.accept("fresh.csv", FileSink.Mode.FAIL);
        return sinks;
    }

    private Publication publication(String runId) throws IOException {
        return new Publication(
                runId, new Path(folder.resolve("scratch/" + runId).toUri()), configuration, note -> {});
    }

    private Publication staged(java.nio.file.Path root) throws IOException {
        for (Map.Entry<String, String> file : OLD.entrySet()) {
            Files.createDirectories(root.resolve(file.getKey()).getParent());
            Files.writeString(root.resolve(file.getKey()), file.getValue());
        }
        Publication publication = publication("first");
        Map<String, Publication.Request> requests = new LinkedHashMap<>();
        sinks(root).forEach((stage, sink) -> requests.put(stage, new Publication.Request(sink, "", false, false)));
        publication.reserve(sinks(root).values().stream()
                .map(sink -> sink.destination().path())
                .toList());
        publication.begin(requests, List.of());
        for (String stage : sinks(root).keySet()) {
            java.nio.file.Path parts = Files.createDirectories(FileSystems.toLocal(publication.partFolder(stage, 1)));
            for (int i = 1; i <= 2; i++) {
                Files.writeString(
                        Files.createDirectories(parts.resolve(stage.equals("parted") ? "k=" + i : ""))
                                .resolve("part-m" + i),
                        "h" + i);
            }
            publication.assemble(stage, List.of(1), List.of());
        }
        return publication;
    }

    private static Map<String, String> contents(java.nio.file.Path root) throws IOException {
        Map<String, String> contents = new TreeMap<>();
        try (Stream<java.nio.file.Path> files = Files.walk(root)) {
            for (java.nio.file.Path file : files.filter(Files::isRegularFile).toList()) {
                contents.put(root.relativize(file).toString(), Files.readString(file));
            }
        }
        return contents;
    }

    /** Rewrites the first run's leases as those of another host, last renewed so long ago. */
    private static void ageLeases(java.nio.file.Path root, Duration age) throws IOException {
        for (String name : contents(root).keySet()) {
            if (name.endsWith(".lease")) {
                Files.writeString(root.resolve(name), new Owner("elsewhere", 1, 1, "").format());
                Files.setLastModifiedTime(
                        root.resolve(name), FileTime.from(Instant.now().minus(age)));
            }
        }
    }

    private void meet(java.nio.file.Path root, String name) throws IOException {
        try (Leases leases =
                new Leases("second", new Path(folder.resolve("scratch/second").toUri()), configuration)) {
            Recovery.takeOver(
                    Target.of(root.resolve(name).toString(), configuration),
                    leases,
                    "second",
                    configuration,
                    note -> {});
        }
    }

    @Test
    void afterACrashAtAnyStepTheNextRunLeavesTheOutputsAllOldOrAllNew() throws IOException {
        List<String> names = List.copyOf(sinks(folder).keySet());
        List<Map<String, String>> outcomes = new ArrayList<>();
        for (boolean died = true; died; ) {
            java.nio.file.Path root = folder.resolve("case" + outcomes.size());
            Publication publication = staged(root);
            Dying.OPERATIONS_LEFT.set(outcomes.size());
            try {
                publication.publish(() -> {});
                died = false;
            } catch (Death e) {
                assertThat(outcomes).hasSizeLessThan(500);
            }
            Dying.OPERATIONS_LEFT.set(Integer.MAX_VALUE);
            ageLeases(root, Leases.EXPIRY.plusSeconds(1));

            meet(root, names.get(outcomes.size() % names.size()));
            Map<String, String> visible = contents(root);
            visible.keySet().removeIf(name -> name.startsWith("."));
            assertThat(visible)
                    .as("after a crash at operation %d", outcomes.size())
                    .isIn(OLD, NEW);
            for (String name : names) {
                meet(root, name);
            }
            assertThat(contents(root)).as("nothing is left behind").isEqualTo(visible);
            outcomes.add(visible);
        }
        assertThat(outcomes).startsWith(OLD).endsWith(NEW).hasSizeGreaterThan(20);
    }

    @Test
    void aReaderFinishesWhatACrashedRunHadCommitted() throws IOException {
        java.nio.file.Path root = folder.resolve("out");
        Publication publication = staged(root);
        Files.writeString(root.resolve("fresh.csv"), "in the way");
        assertThatThrownBy(() -> publication.publish(() -> {})).hasMessageContaining("Nothing is lost");
        publication.close();
        Files.delete(root.resolve("fresh.csv"));

        List<String> notes = new ArrayList<>();
        Recovery.beforeReading(
                new Path("file:" + folder + "/o*/*.csv"),
                "second",
                new Path(folder.toUri()),
                configuration,
                notes::add);
        assertThat(contents(root)).isEqualTo(NEW);
        assertThat(notes).singleElement().asString().contains("first");
    }

    @Test
    void aCommittedRunsOutputIsKeptWhenItsFolderHasMoved() throws IOException {
        java.nio.file.Path root = folder.resolve("out");
        try (Publication first = staged(root)) {
            Files.writeString(root.resolve("fresh.csv"), "in the way");
            assertThatThrownBy(() -> first.publish(() -> {})).hasMessageContaining("Nothing is lost");
        }
        java.nio.file.Path moved = Files.move(root, folder.resolve("moved"));
        Map<String, String> before = contents(moved);

        assertThatThrownBy(() -> meet(moved, "fresh.csv")).hasMessageContaining("had another path");
        assertThat(contents(moved)).isEqualTo(before);
    }

    @Test
    void aSecondRunIsRefusedWhileTheFirstIsAliveHereOrHasRenewedElsewhere() throws IOException {
        java.nio.file.Path root = folder.resolve("out");
        try (Publication first = staged(root)) {
            assertThatThrownBy(() -> meet(root, "one.csv")).hasMessageContaining("is being written by the run first");
            ageLeases(root, Duration.ofSeconds(30));
            assertThatThrownBy(() -> meet(root, "one.csv")).hasMessageContaining("is being written by the run first");
            first.confirm();
            first.publish(() -> {});
        }
        assertThat(contents(root)).isEqualTo(NEW);
    }

    @Test
    void aRunThatWasTakenForDeadDoesNotPublish() throws IOException {
        java.nio.file.Path root = folder.resolve("out");
        try (Publication first = staged(root)) {
            ageLeases(root, Duration.ofHours(1));
            meet(root, "one.csv");
            assertThatThrownBy(first::confirm).hasMessageContaining("lease");
        }
        assertThat(contents(root)).isEqualTo(OLD);
    }

    @Test
    void aFileThatAppearsDuringTheRunIsNotReplaced() throws IOException {
        java.nio.file.Path root = folder.resolve("out");
        try (Publication first = staged(root)) {
            Files.writeString(root.resolve("replaced/notes.txt"), "mine");
            assertThatThrownBy(first::confirm).hasMessageContaining("notes.txt");
        }
        assertThat(root.resolve("replaced/notes.txt")).hasContent("mine");
    }
}
