package dev.weir.connectors.file;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.CsvRecord;
import dev.weir.api.event.Event;
import dev.weir.api.schema.Type;
import dev.weir.api.value.Text;
import dev.weir.values.convert.Numbers;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CsvScannerTest {
    private static final List<String> PIECES =
            List.of("a", "bc", "é", "😀", ",", "\"", "\"\"", "\n", "\r\n", "\r", "x,y\nz", "0123456789");

    @TempDir
    Path folder;

    private static String cell(Random random) {
        String content = "t"
                + random.ints(random.nextInt(4), 0, PIECES.size())
                        .mapToObj(PIECES::get)
                        .collect(Collectors.joining());
        content = random.nextBoolean()
                ? content
                : new StringBuilder(content).reverse().toString();
        boolean mustQuote = content.startsWith("\"") || content.matches("(?s).*[,\r\n].*");
        return mustQuote || random.nextInt(4) == 0 ? '"' + content.replace("\"", "\"\"") + '"' : content;
    }

    /** FastCSV 4.1 misses the line feed that ends a row if the last cell holds a lone carriage return. */
    private static String lastCell(Random random) {
        return cell(random).replaceAll("\r(?!\n)", "\n");
    }

    private static String file(Random random, int rows) {
        String lineEnd = List.of("\n", "\r\n", "\r").get(random.nextInt(3));
        StringBuilder text = new StringBuilder("a,b,c");
        for (int row = 0; row < rows; row++) {
            text.append(lineEnd.repeat(random.nextInt(8) == 0 ? 2 : 1))
                    .append(cell(random) + "," + (random.nextInt(5) == 0 ? "" : cell(random)) + "," + lastCell(random));
        }
        return text + (random.nextBoolean() ? lineEnd : "");
    }

    private int compare(String text, long splitBytes) throws IOException {
        Path file = Files.writeString(folder.resolve("in.csv"), text);
        List<List<String>> expected;
        try (CsvReader<CsvRecord> reader = CsvReader.builder().ofCsvRecord(text)) {
            expected = reader.stream().skip(1).map(CsvRecord::getFields).toList();
        }
        SourceDriver read = SourceDriver.read(file, options -> {
            options.splitBytes = splitBytes;
            options.delimiter = ",";
        });
        assertThat(read.rejects).isEmpty();
        assertThat(read.events.stream()
                        .map(event -> event.toMap().values().stream()
                                .map(value -> Objects.toString(value, ""))
                                .toList())
                        .toList())
                .as("splits of %d bytes", splitBytes)
                .isEqualTo(expected);
        return read.passes;
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12})
    void itAgreesWithFastCsvAtEverySplitSize(int seed) throws IOException {
        String text = file(new Random(seed), 8);
        int mostPasses = 0;
        for (int splitBytes = 1; splitBytes <= text.getBytes(UTF_8).length; splitBytes++) {
            mostPasses = Math.max(mostPasses, compare(text, splitBytes));
        }
        assertThat(mostPasses)
                .as("a guess, a pass for the offsets, and the real one")
                .isEqualTo(3);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 4, 5, 6})
    void itAgreesWithFastCsvAcrossBufferEnds(int seed) throws IOException {
        assertThat(compare(file(new Random(seed), 40_000), Long.MAX_VALUE)).isEqualTo(1);
    }

    @Test
    void aLoneCarriageReturnEndsARowUnlessItIsQuoted() throws IOException {
        Path file = Files.writeString(folder.resolve("in.csv"), "a,b\rx,\"1\n2\"\ry,\"\rz\"\n");
        for (long size = 1; size < Files.size(file); size++) {
            long splitBytes = size;
            assertThat(SourceDriver.read(file, options -> options.splitBytes = splitBytes)
                            .json())
                    .isEqualTo("{'a':'x','b':'1\\n2'} {'a':'y','b':'\\rz'}");
        }
    }

    @Test
    void aFileWithNoQuotedLineBreakIsReadOnce() throws IOException {
        assertThat(compare("a,b,c\r\n" + "\"x,\",y,\"z\"\"\"\r\n".repeat(50), 7))
                .isEqualTo(1);
    }

    @Test
    void numbersReadAsBigDecimalReadsThem() throws IOException {
        Random random = new Random(4);
        List<BigDecimal> numbers = Stream.generate(
                        () -> BigDecimal.valueOf(random.nextLong() >> random.nextInt(64), random.nextInt(8)))
                .limit(20_000)
                .toList();
        Path file = Files.writeString(
                folder.resolve("in.csv"),
                numbers.stream()
                        .map(n -> n.toPlainString() + "," + n.toPlainString())
                        .collect(Collectors.joining("\n", "exact,near\n", "")));

        List<Event> events = SourceDriver.read(file, options -> options.schema = Map.of("near", Type.DOUBLE)).events;
        assertThat(events.stream()
                        .map(event -> Numbers.toDecimal((Number) event.value(0)))
                        .toList())
                .isEqualTo(numbers);
        assertThat(events.stream().map(event -> event.value(1)).toList())
                .isEqualTo(
                        numbers.stream().map(n -> Double.valueOf(n.toString())).toList());
    }

    @Test
    void cellsThatRepeatOrShareAPlaceInTheTableKeepTheirOwnValues() throws IOException {
        Random random = new Random(5);
        List<List<Object>> rows = Stream.generate(() -> List.<Object>of(
                        LocalDate.ofEpochDay(random.nextInt(60_000) - 30_000),
                        (long) random.nextInt(3000) - 1500,
                        Text.of("t" + Integer.toString(random.nextInt(1 << random.nextInt(31)), 36))))
                .limit(60_000)
                .toList();
        Path file = Files.writeString(
                folder.resolve("in.csv"),
                rows.stream()
                        .map(row -> row.get(0) + "," + row.get(1) + "," + row.get(2))
                        .collect(Collectors.joining("\n", "day,n,t\n", "")));
        assertThat(SourceDriver.read(file, options -> {}).events.stream()
                        .map(event -> List.copyOf(event.toMap().values()))
                        .toList())
                .isEqualTo(rows);
    }
}
