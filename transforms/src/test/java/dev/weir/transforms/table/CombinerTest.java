package dev.weir.transforms.table;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.api.codec.ByteReader;
import dev.weir.api.codec.ByteWriter;
import dev.weir.api.value.RawJson;
import dev.weir.api.value.Text;
import dev.weir.values.batch.ConstantVector;
import dev.weir.values.batch.DictionaryVector;
import dev.weir.values.batch.ObjectVector;
import dev.weir.values.batch.Selection;
import dev.weir.values.batch.Vector;
import dev.weir.values.batch.VectorBuilder;
import dev.weir.values.codec.KeyCodec;
import dev.weir.values.codec.ValueCodec;
import dev.weir.values.convert.Numbers;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Folding batches gives what folding one boxed value after another gives, whatever vectors the values come in. */
class CombinerTest {
    private static final List<Fold> FOLDS = List.of(Fold.MIN, Fold.COUNT, Fold.SUM, Fold.MIN, Fold.MAX, Fold.MAX);

    private Random random = new Random(1);

    private Object number(int range) {
        return switch (random.nextInt(range)) {
            case 0, 1, 2 -> (long) random.nextInt(-3, 9);
            case 3 -> null;
            case 4, 5 -> BigDecimal.valueOf(random.nextInt(-3, 9) * 10L, random.nextInt(1, 3));
            case 6 -> RawJson.ABSENT;
            case 7 -> (long) random.nextInt(4) << random.nextInt(8, 62);
            case 8 -> random.nextLong();
            default -> BigDecimal.valueOf(random.nextLong() >> random.nextInt(60), random.nextInt(1, 21));
        };
    }

    private Object anything(int kind) {
        return switch (kind) {
            case 0 -> Text.of("ab\0".repeat(4).substring(random.nextInt(12)));
            case 1 -> LocalDate.ofEpochDay(random.nextInt(9));
            case 2 -> random.nextInt(-4, 5) / 2.0;
            case 3 -> number(7);
            default -> anything(random.nextInt(4));
        };
    }

    private Vector vector(int size, Supplier<Object> values) {
        int form = random.nextInt(8);
        if (form == 0) {
            return new ConstantVector(values.get());
        } else if (form == 1) {
            return new ObjectVector(Stream.generate(values).limit(size).toArray());
        }
        int entries = form < 4 ? random.nextInt(1, 9) : size;
        VectorBuilder flat = new VectorBuilder(entries);
        IntStream.range(0, entries).forEach(row -> flat.set(row, values.get()));
        return form < 4
                ? new DictionaryVector(
                        flat.build(), entries, random.ints(size, 0, entries).toArray())
                : flat.build();
    }

    private Selection some(Selection rows) {
        return random.nextBoolean() ? rows : rows.filter(row -> random.nextInt(3) > 0);
    }

    private static ByteBuffer keyOf(ByteWriter key) {
        return ByteBuffer.wrap(key.toByteArray());
    }

    /** Whole sums are the same whether they are longs or decimals. */
    private static void merge(Map<ByteBuffer, List<Object>> groups, ByteWriter key, IntFunction<Object> parts) {
        List<Object> results = groups.computeIfAbsent(keyOf(key), unused -> Arrays.asList(new Object[FOLDS.size()]));
        for (int fold = 0; fold < FOLDS.size(); fold++) {
            Object merged = FOLDS.get(fold).merge(results.get(fold), RawJson.resolve(parts.apply(fold)));
            results.set(
                    fold, FOLDS.get(fold) == Fold.SUM && merged != null ? Numbers.toDecimal((Number) merged) : merged);
        }
    }

    @ParameterizedTest
    @CsvSource({"1, 1000000", "7, 1000000", "300, 1000000", "1, 100", "7, 2000", "300, 20000"})
    void itFoldsAsOneValueAtATimeWould(int size, long memory) throws IOException {
        for (int seed = 0; seed < 40; seed++) {
            random = new Random(seed);
            Map<ByteBuffer, List<Object>> expected = new HashMap<>();
            Map<ByteBuffer, List<Object>> actual = new HashMap<>();
            Combiner combiner = new Combiner(FOLDS, 1, KeyFormat.PLAIN, memory, (hash, key, value) -> {
                ByteReader partial = ByteReader.of(value);
                merge(actual, key, fold -> ValueCodec.read(partial));
            });
            for (int batch = 0; batch < 30; batch++) {
                int keyRange = random.nextInt(3, 4 + seed % 7);
                int range = random.nextInt(3, 11);
                int kind = random.nextInt(5);
                Vector[] keys = new Vector[1 + seed % 2];
                Arrays.setAll(keys, i -> vector(size, () -> i == 0 ? number(keyRange) : anything(kind)));
                Selection rows = some(Selection.first(size));
                FoldInput[] inputs = new FoldInput[FOLDS.size()];
                Arrays.setAll(
                        inputs,
                        fold -> fold == 0
                                ? new FoldInput(keys[0], rows)
                                : new FoldInput(
                                        vector(size, () -> fold == 5 ? anything(kind) : number(range)), some(rows)));
                combiner.add(keys, rows, inputs);
                for (int row : Arrays.copyOf(rows.rows(), rows.count())) {
                    ByteWriter key = new ByteWriter();
                    Stream.of(keys).forEach(column -> KeyCodec.write(column.value(row), false, key));
                    merge(
                            expected,
                            key,
                            fold -> FOLDS.get(fold)
                                    .resultOf(
                                            inputs[fold]
                                                            .rows()
                                                            .between(row, row + 1)
                                                            .isEmpty()
                                                    ? null
                                                    : inputs[fold].values().value(row)));
                }
            }
            combiner.flush();
            assertThat(actual).as("seed %d", seed).isEqualTo(expected);
        }
    }

    @Test
    void sumsAreExactInAnyMixOfScalesAndSizes() {
        for (int round = 0; round < 2000; round++) {
            Totals totals = new Totals();
            totals.grow(1);
            BigDecimal expected = BigDecimal.ZERO;
            for (int i = 0; i < 12; i++) {
                long digits = random.nextLong() >> random.nextInt(round % 60 + 1);
                Number value = random.nextBoolean()
                        ? Long.valueOf(digits)
                        : BigDecimal.valueOf(digits, random.nextInt(round % 20 + 1));
                totals.add(0, value);
                expected = expected.add(Numbers.toDecimal(value));
            }
            assertThat(Numbers.toDecimal(totals.result(0))).isEqualTo(expected);
        }
    }

    @Test
    void theFirstRowOfEachSpellingIsNeverTakenForSeen() {
        SeenRows seen = new SeenRows(1 << 24);
        Set<List<Object>> all = new HashSet<>();
        Set<List<Object>> passed = new HashSet<>();
        int dropped = 0;
        for (int batch = 0; batch < 500; batch++) {
            int range = random.nextInt(3, 9);
            int kind = random.nextInt(5);
            Vector[] columns = {vector(50, () -> number(range)), vector(50, () -> anything(kind))};
            Selection rows = some(Selection.first(50));
            Selection unseen = seen.unseen(columns, rows);
            dropped += rows.count() - unseen.count();
            for (int i = 0; i < rows.count(); i++) {
                int row = rows.rows()[i];
                List<Object> record = Arrays.asList(columns[0].content(row), columns[1].content(row));
                all.add(record);
                if (!unseen.between(row, row + 1).isEmpty()) {
                    passed.add(record);
                }
            }
        }
        assertThat(passed).isEqualTo(all);
        assertThat(dropped).isGreaterThan(10_000);
    }
}
