package dev.weir.connectors.file;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.api.schema.Type;
import dev.weir.values.convert.Values;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CellTypesTest {
    @TempDir
    Path folder;

    private SourceDriver read(String text, Consumer<SourceDriver.Options> settings) throws IOException {
        return SourceDriver.read(Files.writeString(folder.resolve("in.tsv"), text), settings);
    }

    /** Reads cells that are separated by a tilde as the column "v". */
    private SourceDriver column(String cells, Consumer<SourceDriver.Options> settings) throws IOException {
        return read("key\tv\nk\t" + cells.replace(" ~ ", "\nk\t") + "\n", settings);
    }

    private static String values(SourceDriver read) {
        return read.events.stream()
                .map(event -> Values.describe(event.value(1)).replace("\"", ""))
                .collect(Collectors.joining(" "));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            2023.7.22 ~ 2024.12.12  | string | 2023.7.22 2024.12.12
            4000.10.01 ~ 4100.11.02 | string | 4000.10.01 4100.11.02
            13.01.1000 ~ 20.02.3000 | string | 13.01.1000 20.02.3000
            4000-1-2 ~ 4000-1-3     | string | 4000-1-2 4000-1-3
            2024-5.13 ~ 2024-5.14   | string | 2024-5.13 2024-5.14
            2024.05.13 ~ 2024.06.01 | date   | 2024-05-13 2024-06-01
            13.5.2024 ~ 31.12.9999  | date   | 2024-05-13 9999-12-31
            13/10/1492 ~ 1/1/1500   | date   | 1492-10-13 1500-01-01
            """)
    void versionsAndAccountCodesAreNotDates(String cells, String type, String values) throws IOException {
        SourceDriver read = column(cells, options -> {});
        assertThat(read.schema.field(1).type()).hasToString(type);
        assertThat(values(read)).isEqualTo(values);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            date    | 2023.7.22 ~ 1492.10.12                  | 2023-07-22 1492-10-12
            decimal | $1,200.00 ~ (45.50) ~ 4.50- ~ +3        | 1200.00 -45.50 -4.50 3
            decimal | -$5.25 ~ $-5.25 ~ ($5.25) ~ $ (5.25)    | -5.25 -5.25 -5.25 -5.25
            decimal | +50,00 ~ -1.000,00 ~ 000012,50-         | 50.00 -1000.00 -12.50
            decimal | 1 234,50 € ~ €7,25 ~ 3 €                | 1234.50 7.25 3
            decimal | USD 1,20,000.50 ~ 7.5 USD               | 120000.50 7.5
            long    | (12) ~ 7- ~ £9                          | -12 -7 9
            """)
    void aDeclaredTypeReadsWhatAGuessLeavesAsText(String type, String cells, String values) throws IOException {
        assertThat(values(column(cells, options -> options.schema = Map.of("v", Type.parse(type)))))
                .isEqualTo(values);
    }

    @ParameterizedTest
    @ValueSource(strings = {"12%", "(5", "-5-", "-(5)", "5 CR", "ABC 5", "$5$", "1-2", "1,2,3"})
    void whatIsNotAnAmountIsRejected(String cell) throws IOException {
        SourceDriver read = column("1.5 ~ " + cell, options -> options.schema = Map.of("v", Type.DECIMAL));
        assertThat(values(read)).isEqualTo("1.5");
        assertThat(read.rejects).hasSize(1);
    }

    @Test
    void amountsThatLeaveADoubtAreRefused() {
        Consumer<SourceDriver.Options> declared = options -> options.schema = Map.of("v", Type.DECIMAL);
        assertThatThrownBy(() -> column("$5.00 ~ €6.00", declared)).hasMessageContaining("several currencies");
        assertThatThrownBy(() -> column("$1,200 ~ $85", declared)).hasMessageContaining("decimal-separator");
    }

    @Test
    void aDeclaredNumberInJsonReadsAnAmountWithOneMeaning() throws IOException {
        Path file = Files.writeString(folder.resolve("in.jsonl"), """
                {"v": "$1,200.00"}
                {"v": "(45.50)"}
                {"v": "1,200"}
                """);
        SourceDriver read = SourceDriver.read(file, options -> options.schema = Map.of("v", Type.DECIMAL));
        assertThat(read.json()).isEqualTo("{'v':1200.00} {'v':-45.50}");
        assertThat(read.rejects).hasSize(1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"12,75", "1.234,50", "12,75 €"})
    void aPointBeforeThreeDigitsIsInDoubtBesideDecimalCommas(String beside) throws IOException {
        String text = "paid\tv\n" + beside + "\t1.200\n" + beside + "\t35\n";
        assertThat(read(text, options -> {}).schema.field(1).doubt()).contains("\"1.200\"", "decimal-separator");
        assertThatThrownBy(() -> read(text, options -> options.schema = Map.of("v", Type.DECIMAL)))
                .hasMessageContaining("decimal-separator");
        assertThat(values(read(text, options -> options.decimalSeparator = ",")))
                .isEqualTo("1200 35");
        assertThat(values(read(text.replace("35", "3.5"), options -> {}))).isEqualTo("1.200 3.5");
    }

    @Test
    void thatDoubtHoldsWhicheverColumnShowsItLate() throws IOException {
        for (String early : new String[] {"1\t1.200\n", "1,5\t1\n"}) {
            SourceDriver read = read("paid\tv\n" + early.repeat(5000) + "1,5\t1.200\n", options -> {});
            assertThat(read.schema.field(1).doubt()).contains("decimal-separator");
        }
        assertThat(values(read("note\tv\nyes, twice\t1.200\n1,5\t3.500\n", options -> {})))
                .isEqualTo("1.200 3.500");
    }

    @Test
    void aPointIsInDoubtWhereOnlyTheNumbersAboveAThousandHaveOne() throws IOException {
        String text = "item\tv\nbolt\t1.652\nnut\t35\n";
        assertThat(read(text, options -> {}).schema.field(1).doubt()).contains("\"1.652\"", "decimal-separator");
        assertThatThrownBy(() -> read(text, options -> options.schema = Map.of("v", Type.DECIMAL)))
                .hasMessageContaining("decimal-separator");
        assertThat(values(read(text, options -> options.decimalSeparator = ",")))
                .isEqualTo("1652 35");

        String late = "item\tv\n" + "nut\t35\n".repeat(5000) + "bolt\t1.652\n";
        assertThat(read(late, options -> {}).schema.field(1).doubt()).contains("decimal-separator");
        assertThat(read(late, options -> options.schema = Map.of("v", Type.DECIMAL)).rejects)
                .hasSize(1);
        assertThat(read(late + "pin\t2.5\n", options -> {}).schema.field(1).doubt())
                .isEmpty();

        assertThat(values(read("id\tv\n1\t1.652\n2\t3.500\n", options -> {}))).isEqualTo("1.652 3.500");
        assertThat(values(read(text.replace('\t', ','), options -> {}))).isEqualTo("1.652 35");
        assertThat(values(read(text.replace("35", "0"), options -> {}))).isEqualTo("1.652 0");
        assertThat(values(read(text.replace("35", "3500"), options -> {}))).isEqualTo("1.652 3500");
        assertThat(values(read("w\tv\n0.5\t1.652\n2\t35\n", options -> {}))).isEqualTo("1.652 35");
    }

    @Test
    void fullWidthDigitsAndGroupsWithNoBreakSpacesAreNumbers() throws IOException {
        SourceDriver read = read("a;v\n１２．５;1\u00A0200\n3;35\n", options -> {});
        assertThat(read.json()).isEqualTo("{'a':12.5,'v':1200} {'a':3,'v':35}");
    }

    @Test
    void anOddCellIsNamedEvenInTheFirstRow() throws IOException {
        assertThat(column("- ~ 9 ~ 120", options -> {}).schema.field(1).oddValue())
                .isEqualTo("\"-\"");
        assertThat(column("$9 ~ $120", options -> {}).schema.field(1).oddValue())
                .isEqualTo("\"$9\"");
        assertThat(column("red ~ 9 ~ blue", options -> {}).schema.field(1).oddValue())
                .isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            yyyy-MM-dd'T'HH:mm:ss[.SSS][XXX] | 2024-05-13T10:00:00.5+02:00 ~ 2024-05-13T09:00:00Z | 2024-05-13T08:00:00.500Z 2024-05-13T09:00:00Z
            dd/MM/yyyy HH:mm[XXX]    | 13/05/2024 10:00 ~ 13/05/2024 10:00-0500 | 2024-05-13T10:00:00Z 2024-05-13T15:00:00Z
            dd/MM/yyyy HH:mm[XXX]    | 13/05/2024 10:00                | 2024-05-13T10:00:00
            %d/%b/%Y:%H:%M:%S %z     | 10/Oct/2000:13:55:36 -0700      | 2000-10-10T20:55:36Z
            yyyyMMdd'T'HHmmss'Z'     | 20240513T100000Z                | 2024-05-13T10:00:00Z
            EEE, dd MMM yyyy HH:mm z | Mon, 13 May 2024 10:00 GMT      | 2024-05-13T10:00:00Z
            dd.MM.yy HH:mm VV        | 13.05.24 10:00 Europe/Paris     | 2024-05-13T08:00:00Z
            yyyyMMdd                 | 20240131 ~ 20240201             | 2024-01-31 2024-02-01
            %Y%m%d%H%M%S             | 20240131235958                  | 2024-01-31T23:59:58
            YYYYMMDDHH24MISS         | 20240131235958                  | 2024-01-31T23:59:58
            ddMMyy                   | 310124 ~ 010224                 | 2024-01-31 2024-02-01
            %m/%d/%y                 | 9/3/23 ~ 12/15/23               | 2023-09-03 2023-12-15
            dd/MM/yyyy HH:mm         | 3/4/2024 9:05                   | 2024-04-03T09:05:00
            %m/%d/%Y %I:%M:%S %p     | 04/09/2021 2:18:25 PM ~ 04/03/2021 12:15:57 AM | 2021-04-09T14:18:25 2021-04-03T00:15:57
            DD-MON-YY                | 05-JAN-24 ~ 7-Feb-99            | 2024-01-05 1999-02-07
            dd-mon-rr hh24:mi:ss.ff  | 05-JAN-24 13:00:01.25           | 2024-01-05T13:00:01.250
            MM/DD/YYYY HH12:MI AM    | 05/13/2024 01:05 PM             | 2024-05-13T13:05:00
            MM/DD/YYYY HH:MI PM      | 05/13/2024 12:05 AM             | 2024-05-13T00:05:00
            dd/mm/yyyy HH:MM:SS      | 03/04/2024 10:20:30             | 2024-04-03T10:20:30
            Month DD, YYYY           | March 5, 2024 ~ Apr 6, 2024     | 2024-03-05 2024-04-06
            %b %e %Y                 | Jan  5 2024                     | 2024-01-05
            %FT%T.%f                 | 2024-05-13T10:00:00.123456      | 2024-05-13T10:00:00.123456
            yyyy-DDD                 | 2024-060                        | 2024-02-29
            """)
    void aDateFormatReadsEveryPartOfItsCells(String format, String cells, String values) throws IOException {
        SourceDriver guessed = column(cells, options -> options.dateFormat = format);
        assertThat(values(guessed)).isEqualTo(values);
        SourceDriver declared = column(cells, options -> {
            options.dateFormat = format;
            options.schema = Map.of("v", guessed.schema.field(1).type());
        });
        assertThat(values(declared)).isEqualTo(values);
    }

    @Test
    void anOffsetThatComesLateIsKept() throws IOException {
        SourceDriver read = column(
                "13/05/2024 10:00 ~ ".repeat(5000) + "13/05/2024 10:00+02:00",
                options -> options.dateFormat = "dd/MM/yyyy HH:mm[XXX]");
        assertThat(values(read)).endsWith("2024-05-13T10:00:00Z 2024-05-13T08:00:00Z");
    }

    @ParameterizedTest
    @ValueSource(strings = {"MM/yyyy", "%Y-%m-%d %I:%M", "%Y-%m-%d %q", "yyyy-MM-dd]", "yyyy-ww", "dd/MM/yyyy mm:ss"})
    void aFormatThatLosesPartOfAMomentIsRefused(String format) {
        assertThatThrownBy(() -> column("x", options -> options.dateFormat = format))
                .hasMessageContaining("cannot read dates by");
    }
}
