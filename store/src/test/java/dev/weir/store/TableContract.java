package dev.weir.store;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What every kind of table must do. */
public abstract class TableContract {
    @TempDir
    protected Path home;

    protected abstract Configuration configuration();

    private Table open(String name, Duration expiry) throws IOException {
        return Store.of(configuration(), home).open(new TableSpec(name, expiry, false), configuration());
    }

    private static byte[] bytes(String text) {
        return text.getBytes(ISO_8859_1);
    }

    private static Optional<byte[]> some(String text) {
        return Optional.of(bytes(text));
    }

    private static byte[] randomKey(Random random) {
        byte[] key = new byte[1 + random.nextInt(3)];
        for (int i = 0; i < key.length; i++) {
            key[i] = new byte[] {0, 1, 127, -128, -1}[random.nextInt(5)];
        }
        return key;
    }

    private static String show(byte[] key, byte[] value) {
        return HexFormat.of().formatHex(key) + "=" + HexFormat.of().formatHex(value);
    }

    @Test
    void itBehavesAsAMapInTheOrderOfUnsignedBytes() throws IOException {
        Random random = new Random(1);
        TreeMap<byte[], byte[]> model = new TreeMap<>(Arrays::compareUnsigned);
        try (Table table = open("model", Duration.ZERO)) {
            for (int step = 0; step < 150; step++) {
                TreeMap<byte[], byte[]> batch = new TreeMap<>(Arrays::compareUnsigned);
                IntStream.range(0, 4)
                        .forEach(
                                i -> batch.put(randomKey(random), Arrays.copyOf(randomKey(random), random.nextInt(3))));
                if (step % 3 == 2) {
                    table.delete(List.copyOf(batch.keySet()));
                    batch.keySet().forEach(model::remove);
                } else {
                    table.put(batch.entrySet().stream()
                            .map(row -> new Table.Row(row.getKey(), row.getValue()))
                            .toList());
                    model.putAll(batch);
                }
                byte[] from = randomKey(random);
                byte[] to = randomKey(random);
                assertThat(table.get(from).orElse(null)).isEqualTo(model.get(from));
                assertThat(table.scan(from, to, 7).stream()
                                .map(row -> show(row.key(), row.value()))
                                .toList())
                        .isEqualTo(model.tailMap(from).entrySet().stream()
                                .filter(row -> Arrays.compareUnsigned(row.getKey(), to) < 0)
                                .limit(7)
                                .map(row -> show(row.getKey(), row.getValue()))
                                .toList());
            }
        }
    }

    @Test
    void compareAndSetTellsNoRowFromAnEmptyOne() throws IOException {
        try (Table table = open("checked", Duration.ZERO)) {
            byte[] key = bytes("k");
            assertThat(table.compareAndSet(key, some(""), some("x"))).isFalse();
            assertThat(table.compareAndSet(key, Optional.empty(), some(""))).isTrue();
            assertThat(table.compareAndSet(key, Optional.empty(), some("x"))).isFalse();
            assertThat(table.compareAndSet(key, some(""), Optional.empty())).isTrue();
            assertThat(table.get(key)).isEmpty();
            assertThat(table.compareAndSet(key, Optional.empty(), some("again")))
                    .isTrue();
            assertThat(table.get(key))
                    .hasValueSatisfying(value -> assertThat(value).asString().isEqualTo("again"));
        }
    }

    @Test
    void writersWithConnectionsOfTheirOwnLoseNoChange() throws Exception {
        ExecutorService threads = Executors.newFixedThreadPool(3);
        java.util.concurrent.Callable<Void> addTwenty = () -> {
            try (Table table = open("counted", Duration.ZERO)) {
                for (int added = 0; added < 20; ) {
                    Optional<byte[]> now = table.get(bytes("n"));
                    added += table.compareAndSet(
                                    bytes("n"),
                                    now,
                                    Optional.of(
                                            new byte
                                                    [now.map(value -> value.length)
                                                                    .orElse(0)
                                                            + 1]))
                            ? 1
                            : 0;
                }
                return null;
            }
        };
        for (Future<Void> done : threads.invokeAll(Collections.nCopies(3, addTwenty))) {
            done.get();
        }
        threads.shutdown();
        try (Table table = open("counted", Duration.ZERO)) {
            assertThat(table.get(bytes("n")).orElseThrow()).hasSize(60);
        }
    }

    @Test
    void aRowIsGoneOnceItHasExpired() throws Exception {
        try (Table lasting = open("expiring", Duration.ofHours(1));
                Table brief = open("expiring", Duration.ofMillis(200))) {
            lasting.put(List.of(new Table.Row(bytes("a"), bytes("1"))));
            brief.put(List.of(new Table.Row(bytes("b"), bytes("2"))));
            Thread.sleep(300);

            assertThat(lasting.scan(bytes("a"), bytes("z"), 9))
                    .singleElement()
                    .extracting(Table.Row::key)
                    .isEqualTo(bytes("a"));
            assertThat(lasting.get(bytes("b"))).isEmpty();
            lasting.purge();
            assertThat(lasting.get(bytes("a"))).isPresent();
            assertThat(lasting.compareAndSet(bytes("b"), Optional.empty(), some("3")))
                    .isTrue();
        }
    }
}
