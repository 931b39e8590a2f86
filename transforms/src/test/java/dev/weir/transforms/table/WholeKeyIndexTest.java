package dev.weir.transforms.table;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.api.codec.ByteWriter;
import dev.weir.api.value.Text;
import dev.weir.values.batch.LongVector;
import dev.weir.values.batch.Selection;
import dev.weir.values.batch.Vector;
import dev.weir.values.codec.KeyCodec;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class WholeKeyIndexTest {
    private static final long MEMORY = 1 << 20;

    private static KeyTable tableOf(List<?> keys) {
        KeyTable table = new KeyTable();
        for (Object key : keys) {
            ByteWriter bytes = new ByteWriter();
            for (Object part : key instanceof List<?> parts ? parts : List.of(key)) {
                KeyCodec.write(part, false, bytes);
            }
            table.add(bytes.array(), 0, bytes.size());
        }
        return table;
    }

    private static Vector wholes(long... values) {
        return new LongVector(values, 0, null, null);
    }

    @ParameterizedTest
    @ValueSource(longs = {Long.MIN_VALUE, -70_000, -500, 0, 65_000, 1L << 55, Long.MAX_VALUE - 999})
    void findsEachKeyAndNoOtherNumber(long least) {
        List<Long> keys = new Random(least)
                .longs(300, 0, 1000)
                .map(offset -> least + offset)
                .distinct()
                .boxed()
                .toList();
        long[] asked = LongStream.concat(
                        LongStream.range(-70, 1070).map(offset -> least + offset),
                        LongStream.of(0, Long.MIN_VALUE, Long.MAX_VALUE))
                .toArray();

        WholeKeyIndex.Candidates candidates = WholeKeyIndex.of(tableOf(keys), 1, MEMORY)
                .orElseThrow()
                .find(new Vector[] {wholes(asked)}, Selection.first(asked.length));
        int[] found = new int[asked.length];
        Arrays.fill(found, -1);
        for (int i = 0; i < candidates.rows().count(); i++) {
            found[candidates.rows().rows()[i]] = Objects.requireNonNull(candidates.numbers())[i];
        }

        assertThat(found).isEqualTo(LongStream.of(asked).mapToInt(keys::indexOf).toArray());
    }

    @Test
    void keysOfOtherKindsOrFarApartHaveNoIndex() {
        for (Object other : List.of(
                new BigDecimal("1.5"),
                new BigDecimal("-0.01"),
                new BigDecimal("1e30"),
                Text.of(""),
                Text.of("a"),
                true,
                LocalDate.EPOCH,
                Double.NaN,
                Long.MAX_VALUE,
                Long.MIN_VALUE)) {
            assertThat(WholeKeyIndex.of(tableOf(List.of(1L, other)), 1, MEMORY))
                    .as("%s", other)
                    .isEmpty();
        }
    }

    @Test
    void columnsOfDecimalsOrDatesAreLeftToTheTable() {
        WholeKeyIndex index = WholeKeyIndex.of(tableOf(List.of(1L)), 1, MEMORY).orElseThrow();
        Selection all = Selection.first(1);

        for (Vector column : List.of(
                new LongVector(new long[] {10}, 1, null, null),
                new LongVector(LongVector.Kind.DATE, new long[] {10}, null))) {
            assertThat(index.find(new Vector[] {column}, all)).isEqualTo(new WholeKeyIndex.Candidates(all, null));
        }
    }

    @Test
    void sparsestWholePartOfALongerKeyRulesOutRows() {
        KeyTable table = tableOf(
                List.of(List.of(1L, -300L, Text.of("a")), List.of(2L, 900L, Text.of("b")), List.of(3L, 900L, 5L)));
        Vector[] key = {wholes(7, 7, 7, 7), wholes(900, 0, -300, 901), wholes(0, 0, 0, 0)};

        WholeKeyIndex.Candidates candidates =
                WholeKeyIndex.of(table, 3, MEMORY).orElseThrow().find(key, Selection.first(4));

        assertThat(candidates.rows().rows()).containsExactly(0, 2);
        assertThat(candidates.numbers()).isNull();
    }

    @Test
    void partThatIsAFractionInOneKeyIsNotUsed() {
        KeyTable table = tableOf(List.of(List.of(1L, 100L), List.of(2L, new BigDecimal("900.5"))));

        assertThat(WholeKeyIndex.of(table, 2, MEMORY)).isEmpty();
    }
}
