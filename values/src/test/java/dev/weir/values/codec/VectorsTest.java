package dev.weir.values.codec;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.api.codec.ByteReader;
import dev.weir.api.codec.ByteWriter;
import dev.weir.api.value.RawJson;
import dev.weir.api.value.Text;
import dev.weir.values.batch.DictionaryVector;
import dev.weir.values.batch.Selection;
import dev.weir.values.batch.Vector;
import dev.weir.values.batch.VectorBuilder;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** A vector gives back exactly what was put in, and the codecs write the same bytes for it as for the boxed values. */
class VectorsTest {
    private static final List<List<Object>> FAMILIES = List.of(
            List.of(0L, -1L, 7L, Long.MAX_VALUE, Long.MIN_VALUE),
            List.of(2L, new BigDecimal("2.50"), new BigDecimal("-0.001"), new BigDecimal("123456.7")),
            List.of(
                    999_999_999_999_999_999L,
                    new BigDecimal("0.000000000000000001"),
                    new BigDecimal("1E+3"),
                    new BigDecimal("12345678901234567890.5"),
                    BigDecimal.TEN),
            List.of(Text.EMPTY, Text.of("a\0b"), Text.of("é")),
            List.of(true, false),
            List.of(0.0, -0.0, Double.NaN, 1e300),
            List.of(LocalDate.of(1, 1, 1), LocalDate.of(2024, 2, 29), LocalDate.MAX),
            List.of(LocalTime.MIDNIGHT, LocalTime.MAX),
            List.of(LocalDateTime.parse("1969-12-31T23:59:59.999999"), LocalDateTime.parse("2024-01-01T00:00")),
            List.of(Instant.parse("1900-01-01T00:00:00.000001Z"), Instant.EPOCH),
            List.of(LocalDateTime.MAX, Instant.ofEpochSecond(0, 1), 0.1f, List.of(1L), Map.of("k", Text.of("v"))));

    private static Object[] column(Random random) {
        List<Object> choices = new ArrayList<>(FAMILIES.get(random.nextInt(FAMILIES.size())));
        if (random.nextInt(3) == 0) {
            choices.addAll(FAMILIES.get(random.nextInt(FAMILIES.size())));
        }
        if (random.nextBoolean()) {
            choices.addAll(Arrays.asList(null, RawJson.ABSENT));
        }
        return IntStream.range(0, 1 + random.nextInt(6))
                .mapToObj(row -> choices.get(random.nextInt(choices.size())))
                .toArray();
    }

    private static Vector build(Object[] contents, Random random) {
        List<Integer> order =
                new ArrayList<>(IntStream.range(0, contents.length).boxed().toList());
        Collections.shuffle(order, random);
        // One more row is never set, as one that a filter has dropped is not.
        VectorBuilder builder = new VectorBuilder(contents.length + 1);
        order.forEach(row -> builder.set(row, contents[row]));
        return builder.build();
    }

    private static byte[] bytes(Consumer<ByteWriter> writer) {
        ByteWriter out = new ByteWriter();
        writer.accept(out);
        return out.toByteArray();
    }

    @Test
    void everyRowKeepsItsContentAndItsBytes() {
        Random random = new Random(1);
        for (int round = 0; round < 5000; round++) {
            Object[] contents = column(random);
            Vector vector = build(contents, random);
            VectorBuilder decoded = new VectorBuilder(contents.length);
            for (int each = 0; each < contents.length; each++) {
                int row = each;
                boolean descending = random.nextBoolean();
                byte[] written = bytes(out -> ValueCodec.write(vector, row, out));
                ValueCodec.read(ByteReader.of(written), decoded, row);

                assertThat(vector.content(row)).isEqualTo(contents[row]);
                assertThat(vector.isNull(row)).isEqualTo(RawJson.resolve(contents[row]) == null);
                assertThat(written).isEqualTo(bytes(out -> ValueCodec.write(contents[row], out)));
                assertThat(bytes(out -> KeyCodec.write(vector, row, descending, out)))
                        .isEqualTo(bytes(out -> KeyCodec.write(RawJson.resolve(contents[row]), descending, out)));
            }
            Vector again = decoded.build();
            assertThat(IntStream.range(0, contents.length).mapToObj(again::content))
                    .containsExactly(contents);
        }
    }

    @Test
    void takingRowsGivesTheirContentsAndNullForAGap() {
        Random random = new Random(2);
        for (int round = 0; round < 2000; round++) {
            Object[] contents = column(random);
            int[] rows = random.ints(5, -1, contents.length).toArray();
            Vector flat = build(contents, random);
            Vector dictionary = new DictionaryVector(
                    flat, contents.length, Selection.first(contents.length).rows());
            for (Vector taken : List.of(flat.take(rows, rows.length), dictionary.take(rows, rows.length))) {
                assertThat(IntStream.range(0, rows.length).mapToObj(taken::content))
                        .containsExactly(IntStream.of(rows)
                                .mapToObj(row -> row < 0 ? null : contents[row])
                                .toArray());
            }
        }
    }
}
