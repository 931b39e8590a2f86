package dev.weir.transforms.table;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.api.batch.LongVector;
import dev.weir.api.batch.Selection;
import dev.weir.api.codec.ByteWriter;
import dev.weir.api.codec.KeyCodec;
import dev.weir.api.value.Text;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.List;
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
            KeyCodec.write(key, false, bytes);
            table.add(bytes.array(), 0, bytes.size());
        }
        return table;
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

        int[] found = WholeKeyIndex.of(tableOf(keys), MEMORY)
                .orElseThrow()
                .find(new LongVector(asked, 0, null, null), Selection.first(asked.length));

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
            assertThat(WholeKeyIndex.of(tableOf(List.of(1L, other)), MEMORY))
                    .as("%s", other)
                    .isEmpty();
        }
    }

    @Test
    void columnsOfDecimalsOrDatesAreLeftToTheTable() {
        WholeKeyIndex index = WholeKeyIndex.of(tableOf(List.of(10L)), MEMORY).orElseThrow();

        assertThat(index.find(new LongVector(new long[] {10}, 1, null, null), Selection.first(1)))
                .isNull();
        assertThat(index.find(new LongVector(LongVector.Kind.DATE, new long[] {10}, null), Selection.first(1)))
                .isNull();
    }
}
