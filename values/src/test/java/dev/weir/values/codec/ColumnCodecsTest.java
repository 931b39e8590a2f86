package dev.weir.values.codec;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.api.codec.ByteReader;
import dev.weir.api.codec.ByteWriter;
import dev.weir.api.value.RawJson;
import dev.weir.api.value.Text;
import dev.weir.values.batch.ConstantVector;
import dev.weir.values.batch.DictionaryVector;
import dev.weir.values.batch.Selection;
import dev.weir.values.batch.Vector;
import dev.weir.values.batch.VectorBuilder;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Writing a column at a time gives the bytes that boxed values give, and reading them back gives those values. */
class ColumnCodecsTest {
    private static final List<Function<Random, Object>> KINDS = List.of(
            random -> random.nextLong() >> random.nextInt(64),
            random -> BigDecimal.valueOf(random.nextLong() >> random.nextInt(4, 64), 2),
            random -> BigDecimal.valueOf(random.nextInt(2000) - 1000, random.nextInt(1, 6)),
            random -> Text.of(random.ints(random.nextInt(random.nextInt(50) == 0 ? 60_000 : 20), 0, 200)
                    .mapToObj(Character::toString)
                    .collect(Collectors.joining())),
            random -> LocalDate.ofEpochDay(random.nextInt() >> random.nextInt(4, 32)),
            random -> LocalDateTime.ofEpochSecond(random.nextInt(), random.nextInt(1_000_000) * 1000, ZoneOffset.UTC),
            random -> Instant.ofEpochSecond(random.nextInt(), random.nextInt(3) * 1000L),
            random -> LocalTime.ofNanoOfDay(random.nextLong(86_400_000_000_000L)),
            random -> random.nextBoolean() ? random.nextGaussian() : random.nextInt(100_000) / 100.0,
            Random::nextBoolean,
            random -> List.of(random.nextLong()));

    private static Vector column(Random random, int size) {
        Function<Random, Object> kind = KINDS.get(random.nextInt(KINDS.size()));
        int oddness = random.nextInt(4);
        VectorBuilder values = new VectorBuilder(size);
        for (int row = 0; row < size; row++) {
            boolean isOdd = oddness > 1 && random.nextInt(5) == 0;
            values.set(
                    row,
                    !isOdd
                            ? kind.apply(random)
                            : oddness == 3
                                    ? KINDS.get(random.nextInt(KINDS.size())).apply(random)
                                    : random.nextBoolean() ? null : RawJson.ABSENT);
        }
        Vector flat = values.build();
        return switch (random.nextInt(6)) {
            case 0 ->
                new DictionaryVector(flat, size, random.ints(size, 0, size).toArray());
            case 1 -> new ConstantVector(flat.content(0));
            default -> flat;
        };
    }

    @Test
    void randomColumns() {
        Random random = new Random(1);
        RecordEncoder encoder = new RecordEncoder();
        for (int round = 0; round < 1500; round++) {
            int size = 1 + random.nextInt(120);
            Selection rows = Selection.first(size).filter(row -> random.nextInt(4) > 0);
            Vector[] columns = {column(random, size), column(random, size)};
            boolean descending = random.nextBoolean();
            RecordChunk records = new RecordChunk(Integer.MAX_VALUE, Long.MAX_VALUE);
            encoder.encode(
                    Stream.of(columns)
                            .map(column -> KeyCodec.column(column, rows, descending))
                            .toList(),
                    Stream.of(columns)
                            .map(column -> ValueCodec.column(column, rows))
                            .toList(),
                    rows.count(),
                    (first, chunk) -> IntStream.range(0, chunk.size()).forEach(i -> records.add(chunk, i)));

            assertThat(records.size()).isEqualTo(rows.count());
            for (int i = 0; i < rows.count(); i++) {
                ByteWriter key = new ByteWriter();
                ByteWriter value = new ByteWriter();
                for (Vector column : columns) {
                    KeyCodec.write(column.value(rows.rows()[i]), descending, key);
                    ValueCodec.write(column.content(rows.rows()[i]), value);
                }
                assertThat(records.key(i).compareRest(ByteReader.of(key))).isZero();
                assertThat(records.value(i).compareRest(ByteReader.of(value))).isZero();
            }
            byte[] withNoRoom = Arrays.copyOf(records.array(), records.byteCount());
            for (Vector column : columns) {
                Vector read = ValueCodec.read(withNoRoom, records.valueStarts(), rows.count());
                for (int i = 0; i < rows.count(); i++) {
                    assertThat(read.content(i)).isEqualTo(column.content(rows.rows()[i]));
                }
            }
        }
    }

    @Test
    void aCountOfAnyLengthHasSevenBitsInEachByte() {
        for (int bits = 0; bits <= Long.SIZE; bits++) {
            long count = bits == 0 ? 0 : -1L >>> (Long.SIZE - bits);
            ByteWriter out = new ByteWriter();
            out.writeCount(count);
            assertThat(out.size()).isEqualTo(Math.max(1, (bits + 6) / 7));
            assertThat(ByteReader.of(out).readCount()).isEqualTo(count);
            assertThat(ByteReader.of(out.toByteArray()).readCount()).isEqualTo(count);
        }
    }
}
