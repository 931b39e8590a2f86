package dev.weir.values.convert;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.api.codec.ByteWriter;
import dev.weir.api.value.Text;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

/** Numbers, dates and times that are written from longs are spelled as the JDK spells them. */
class TextWriterTest {
    private static String written(Consumer<ByteWriter> writer) {
        ByteWriter out = new ByteWriter();
        writer.accept(out);
        return out.toText().toString();
    }

    @Test
    void numbersOfEveryLengthAndScale() {
        Random random = new Random(1);
        List<Long> numbers = new ArrayList<>(List.of(Long.MIN_VALUE, Long.MAX_VALUE));
        for (int i = 0; i < 1900; i++) {
            numbers.add(random.nextLong() >> random.nextInt(64));
            numbers.add(Numbers.powerOfTen(i % 19) - i / 19);
        }
        for (long number : numbers) {
            for (int scale : new int[] {0, 1, 2, 8, 9, 17, 18}) {
                assertThat(written(out -> TextWriter.number(number, scale, out)))
                        .isEqualTo(BigDecimal.valueOf(number, scale).toPlainString());
            }
        }
    }

    @Test
    void everyDateIsWrittenAndReadBack() {
        ByteWriter out = new ByteWriter();
        List<LocalDate> wrong = new ArrayList<>();
        for (LocalDate date = LocalDate.of(-1, 12, 1); date.getYear() <= 10_000; date = date.plusDays(1)) {
            out.clear();
            TextWriter.date(date.toEpochDay(), out);
            long expected = date.getYear() < 0 || date.getYear() > 9999 ? Moments.NONE : date.toEpochDay();
            if (!out.toText().toString().equals(date.toString())
                    || Moments.epochDay(out.array(), 0, out.size()) != expected) {
                wrong.add(date);
            }
        }
        assertThat(wrong).isEmpty();
    }

    @Test
    void aDateWithAnyOtherByteInItIsNoDate() {
        for (int at = 0; at < 10; at++) {
            for (int other = 0; other < 256; other++) {
                byte[] bytes = Text.of("2024-11-11").bytes();
                boolean fits = bytes[at] == '-' ? other == '-' : other >= '0' && other <= '9';
                bytes[at] = (byte) other;
                assertThat(fits || Moments.epochDay(bytes, 0, 10) == Moments.NONE)
                        .isTrue();
            }
        }
    }

    @Test
    void timestampsBeforeAndAfter1970() {
        Random random = new Random(2);
        for (int i = 0; i < 5000; i++) {
            long micros = (random.nextLong() >> 30) * Numbers.powerOfTen(3 * (i % 3));
            Instant instant = Instant.ofEpochSecond(micros / 1_000_000, micros % 1_000_000 * 1000);
            assertThat(written(out -> TextWriter.timestamp(micros, out)) + "Z")
                    .isEqualTo(DateTimeFormatter.ISO_INSTANT.format(instant));
        }
    }
}
