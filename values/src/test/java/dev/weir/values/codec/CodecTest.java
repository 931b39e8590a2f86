package dev.weir.values.codec;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.api.codec.ByteReader;
import dev.weir.api.codec.ByteWriter;
import dev.weir.api.event.Event;
import dev.weir.api.event.EventMetadata;
import dev.weir.api.value.Text;
import dev.weir.values.convert.JsonValues;
import dev.weir.values.convert.Numbers;
import dev.weir.values.convert.TextWriter;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class CodecTest {
    private final Random random = new Random(1);

    private Number number() {
        long whole = random.nextLong() >> random.nextInt(64);
        return switch (random.nextInt(7)) {
            case 0 -> Long.valueOf(whole);
            case 1 -> BigDecimal.valueOf(whole, random.nextInt(22));
            case 2 ->
                new BigDecimal(new BigInteger(random.nextInt(125), random), random.nextInt(30))
                        .multiply(BigDecimal.valueOf(random.nextInt(3) - 1L));
            case 3 -> Double.valueOf(Double.longBitsToDouble(random.nextLong()));
            case 4 -> Float.valueOf(random.nextInt(40) / 10f - 2);
            case 5 -> BigDecimal.valueOf(random.nextInt(400) - 200L, 2);
            default ->
                List.<Number>of(
                                0.0,
                                -0.0,
                                0L,
                                1L,
                                -1L,
                                0.1,
                                Double.NaN,
                                Double.NEGATIVE_INFINITY,
                                Double.POSITIVE_INFINITY,
                                Long.MIN_VALUE,
                                Long.MAX_VALUE)
                        .get(random.nextInt(11));
        };
    }

    private String string() {
        int[] characters = {0, 1, 2, 'a', 'b', 0xE9, 0xFFFD, 0x1F600};
        return random.ints(random.nextInt(4), 0, characters.length)
                .mapToObj(i -> Character.toString(characters[i]))
                .collect(Collectors.joining());
    }

    private Object value(int depth) {
        Instant instant = Instant.ofEpochSecond(random.nextInt() * 50L, random.nextInt(1_000_000_000));
        return switch (random.nextInt(depth > 1 ? 8 : 10)) {
            case 0 -> number();
            case 1 -> Text.of(string());
            case 2 -> random.nextBoolean();
            case 3 -> instant;
            case 4 -> LocalDateTime.ofInstant(instant, ZoneOffset.UTC);
            case 5 -> LocalDate.ofInstant(instant, ZoneOffset.UTC);
            case 6 -> LocalTime.ofInstant(instant, ZoneOffset.UTC);
            case 7 -> null;
            case 8 -> Arrays.asList(value(depth + 1), value(depth + 1));
            default -> Collections.singletonMap(string(), value(depth + 1));
        };
    }

    private static ByteWriter key(Object value, boolean descending) {
        ByteWriter out = new ByteWriter();
        KeyCodec.write(value, descending, out);
        return out;
    }

    private static void assertOrder(Object a, Object b, int expected) {
        assertThat(Integer.signum(key(a, false).compareTo(key(b, false))))
                .as("%s against %s", a, b)
                .isEqualTo(Integer.signum(expected));
        assertThat(Integer.signum(key(a, true).compareTo(key(b, true))))
                .as("%s against %s, descending", a, b)
                .isEqualTo(-Integer.signum(expected));
    }

    @Test
    void keysOfNumbersCompareAsTheNumbersDo() {
        for (int i = 0; i < 30_000; i++) {
            Number a = number();
            Number b = number();
            assertOrder(a, b, Numbers.compare(a, b));
        }
    }

    @Test
    void keysOfTextCompareByCodePoint() {
        for (int i = 0; i < 10_000; i++) {
            String a = string();
            String b = string();
            assertOrder(
                    Text.of(a),
                    Text.of(b),
                    Arrays.compare(a.codePoints().toArray(), b.codePoints().toArray()));
        }
    }

    @Test
    void equalValuesAreOneKeyHoweverTheyAreSpelled() {
        assertOrder(1L, new BigDecimal("1.00"), 0);
        assertOrder(0.1, new BigDecimal("0.10"), 0);
        assertOrder(0.0, -0.0, 0);
        assertOrder(Double.NaN, Float.NaN, 0);
        assertOrder(LocalDate.of(2024, 1, 1), LocalDateTime.of(2024, 1, 1, 0, 0), 0);
        assertOrder(
                JsonValues.parse(Text.of("{\"a\":1,\"b\":2,\"c\":null}")),
                JsonValues.parse(Text.of("{\"b\":2.0,\"a\":1}")),
                0);
    }

    @Test
    void nullIsLastInBothDirections() {
        for (int i = 0; i < 1000; i++) {
            Object value = Objects.requireNonNullElse(value(0), true);
            assertThat(key(null, false)).isGreaterThan(key(value, false));
            assertThat(key(null, true)).isGreaterThan(key(value, true));
        }
    }

    @Test
    void valuesComeBackAsTheyWent() {
        for (int i = 0; i < 20_000; i++) {
            Object value = value(0);
            ByteWriter out = new ByteWriter();
            ValueCodec.write(value, out);
            ByteReader in = ByteReader.of(out);
            assertThat(ValueCodec.read(in)).isEqualTo(value);
            assertThat(in.remaining()).isZero();
        }
    }

    @Test
    void numbersPrintWithEveryDigitAndNoExponent() {
        for (int i = 0; i < 20_000; i++) {
            Number number = number();
            if (!Numbers.isFloating(number)) {
                assertThat(TextWriter.toText(number))
                        .hasToString(Numbers.toDecimal(number).toPlainString());
            }
        }
    }

    @Test
    void aRowKeepsItsMetadataAndOnlyTheChosenSlots() {
        EventMetadata usual = EventMetadata.at(Instant.EPOCH);
        Event event = new Event(new EventMetadata("log", Instant.ofEpochSecond(5), Map.of("host", "a", "port", 80L)));
        event.put("kept", 1);
        event.put("left", 2);
        RowCodec codec = new RowCodec(BitSet.valueOf(new long[] {1}), usual);
        ByteWriter out = new ByteWriter();
        codec.write(event, out);

        Event read = codec.read(ByteReader.of(out), event.shape());
        assertThat(read).hasToString("{\"kept\":1,\"left\":null}");
        assertThat(read.getMetadata()).isEqualTo(event.getMetadata());
    }
}
