package dev.weir.connectors.file;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.api.Limits;
import dev.weir.api.schema.Field;
import dev.weir.api.schema.Type;
import dev.weir.connectors.csv.LineOptions;
import dev.weir.values.convert.Values;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ReadCsvTest {
    @TempDir
    Path folder;

    private SourceDriver read(String text, Consumer<SourceDriver.Options> settings) throws IOException {
        return SourceDriver.read(Files.writeString(folder.resolve("in.csv"), text), settings);
    }

    private SourceDriver read(String text) throws IOException {
        return read(text, options -> {});
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "city,n\nOslo,1\nRome,2\n",
                "\uFEFF\"city\",\"n\"\r\n\"Oslo\",\"1\"\r\n\"Rome\",\"2\"",
                "city;n\rOslo;1\rRome;2\r",
                "city\tn\nOslo\t1\nRome\t2\n",
                "city|n\nOslo|1\nRome|2\n",
                "city, n\nOslo, 1\nRome, \"2\"\n",
                "\n\n city ,n \n\nOslo, 1 \n,\n  \nRome,2\n\n",
                "Cities\ncity,n\nOslo,1\nRome,2\n",
                "Cities;\n;\ncity;n\nOslo;1\nRome;2\n",
                "Cities, by size\nMay 2024\n\ncity;n\nOslo;1\nRome;2\n",
                "city,n,\nOslo,1,\nRome,2\n",
                "sep=;\ncity;n\nOslo;1\nRome;2\n"
            })
    void aFileAsPeopleSaveItGivesTheSameRecords(String text) throws IOException {
        SourceDriver read = read(text);
        assertThat(read.json()).isEqualTo("{'city':'Oslo','n':1} {'city':'Rome','n':2}");
        assertThat(read.rejects).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            1 ~ NA ~ −2                             | long          | 1 null -2
            007 ~ 8                                 | string        | '007' '8'
            +4930123 ~ 1                            | string        | '+4930123' '1'
            1234567890123456789012345 ~ 1           | decimal(38,0) | 1234567890123456789012345 1
            12.50 ~ 3 ~ 1.5e-3                      | decimal       | 12.50 3 0.0015
            12E3 ~ 123                              | string        | '12E3' '123'
            1.5 ~ NaN ~ 1.0e300                     | double        | 1.5 'NaN' 1.0E300
            9007199254740993 ~ NaN                  | string        | '9007199254740993' 'NaN'
            1.234,50 ~ 7                            | decimal       | 1234.50 7
            1,234.50 ~ 7                            | decimal       | 1234.50 7
            1.234 ~ 5                               | string        | '1.234' '5'
            1,234 ~ 5                               | string        | '1,234' '5'
            192.168.100.200 ~ 172.116.254.111       | string        | '192.168.100.200' '172.116.254.111'
            192.168.100.200 ~ 1.500,5               | decimal       | 192168100200 1500.5
            1.5 ~ 2,5                               | string        | '1.5' '2,5'
            TRUE ~ false ~ NULL                     | boolean       | true false null
            NA ~ DE                                 | string        | 'NA' 'DE'
            NA ~ NA                                 | string        | 'NA' 'NA'
            "" ~ 1                                  | long          | null 1
            "" ~ x                                  | string        | '' 'x'
            2024-02-29 ~ 2024-03-01                 | date          | '2024-02-29' '2024-03-01'
            2023-02-29 ~ 2024-03-01                 | string        | '2023-02-29' '2024-03-01'
            2024-02-29 ~ 2024-03-01 10:00           | timestamp     | '2024-02-29T00:00:00' '2024-03-01T10:00:00'
            2024-03-01T10:00:00+01:00               | timestamptz   | '2024-03-01T09:00:00Z'
            2024-03-01T10:00:00Z ~ 2024-03-01 10:00 | string        | '2024-03-01T10:00:00Z' '2024-03-01 10:00'
            03.04.2024 ~ 13.04.2024                 | date          | '2024-04-03' '2024-04-13'
            3/4/2024 ~ 4/13/2024 12:05 AM           | timestamp     | '2024-03-04T00:00:00' '2024-04-13T00:05:00'
            03/04/2024 ~ 05/06/2024                 | string        | '03/04/2024' '05/06/2024'
            13/04/2024 ~ 04/13/2024                 | string        | '13/04/2024' '04/13/2024'
            3 Apr 2024 ~ April 4, 2024              | date          | '2024-04-03' '2024-04-04'
            12:30 ~ 01:15                           | string        | '12:30' '01:15'
            12:30:05                                | time          | '12:30:05'
            """)
    void anInferredTypeChangesNoValueHoweverLateTheOddOneComes(String cells, String type, String values)
            throws IOException {
        List<String> column = List.of(cells.split(" ~ "));
        for (int padding : new int[] {0, 5000}) {
            String rows = Stream.concat(Collections.nCopies(padding, column.get(0)).stream(), column.stream())
                    .collect(Collectors.joining("\nk;", "k;", "\n"));
            SourceDriver read = read("k;v\n" + rows, options -> options.splitBytes = 9000);

            assertThat(read.schema.field(1).type()).hasToString(type);
            assertThat(read.events.stream()
                            .skip(padding)
                            .map(event -> Values.describe(event.value(1)).replace('"', '\''))
                            .collect(Collectors.joining(" ")))
                    .isEqualTo(values);
        }
    }

    @Test
    void aColumnWithTwoReadingsNamesThePropertyThatDecides() throws IOException {
        String text = "day;n\n03/04/2024;1.234\n";
        assertThat(read(text).schema.fields())
                .extracting(Field::doubt)
                .satisfiesExactly(
                        doubt -> assertThat(doubt).contains("dd/MM/yyyy", "MM/dd/yyyy", "date-format"),
                        doubt -> assertThat(doubt).contains("decimal-separator"));
        assertThatThrownBy(() -> read(text, options -> options.schema = Map.of("day", Type.DATE)))
                .hasMessageContaining("date-format");
        assertThatThrownBy(() -> read(text, options -> options.schema = Map.of("n", Type.DECIMAL)))
                .hasMessageContaining("decimal-separator");
        for (String format : List.of("dd/MM/yyyy", "DD/MM/YYYY", "%d/%m/%Y")) {
            assertThat(read(text, options -> {
                                options.dateFormat = format;
                                options.decimalSeparator = ",";
                            })
                            .json())
                    .isEqualTo("{'day':'2024-04-03','n':1234}");
        }
    }

    @Test
    void aDeclaredTypeRejectsWhatDoesNotFitAndReadsTheFilesOwnSpelling() throws IOException {
        SourceDriver read = read(
                "n;price;day\n007;1.234,5;13.05.2024\n2147483648;1,5;2024-05-01\n1;0,125;\n1;1.5;\n1.5;1;\n",
                options -> options.schema = Map.of("N", Type.INT, "price", Type.decimal(6, 2), "day", Type.DATE));
        assertThat(read.json()).isEqualTo("{'n':7,'price':1234.50,'day':'2024-05-13'}");
        assertThat(read.rejects).hasSize(4).allMatch(reject -> reject.startsWith("cast"));
    }

    @Test
    void aBadRowIsRejectedAloneWithItsText() throws IOException {
        SourceDriver read = read("a,b\n1,2\n1,2,3\n1\n\"x\"y,2\n\n,\n3,5\" disk\n");
        assertThat(read.rejects).containsExactly("cells: 1,2,3", "cells: 1", "quote: \"x\"y,2");
        assertThat(read.json()).isEqualTo("{'a':1,'b':'2'} {'a':3,'b':'5\\' disk'}");
        assertThat(read.counts).containsEntry("skipped", 2L);
    }

    @Test
    void blankRowsCanBeKeptAsRecordsOfNulls() throws IOException {
        Consumer<SourceDriver.Options> keep = options -> options.blankRows = LineOptions.Rows.KEEP;
        assertThat(read("v\n\nx\n\n", keep).json()).isEqualTo("{'v':null} {'v':'x'} {'v':null}");
        assertThat(read("\na,b\r\n,\r\n\r\n1,2\r\n", keep.andThen(options -> options.splitBytes = 1))
                        .json())
                .isEqualTo("{'a':null,'b':null} {'a':null,'b':null} {'a':1,'b':2}");
    }

    @Test
    void aHeaderOverRowsThatAreAllTooWideIsNotTakenForATitle() throws IOException {
        assertThat(read("a,b\n1,2,3\n4,5,6\n7,8,9\n").rejects).hasSize(3);
        assertThat(read("a,b\nx,y,z\n4,5,6\n7,8,9\n").rejects).hasSize(3);
        assertThatThrownBy(() -> read("name\nSmith, John\nDoe, Jane\n")).hasMessageContaining("skip-rows");
        assertThat(read("note\na;b\nplain\nother\n").events).hasSize(3);
    }

    @Test
    void aHeaderOfTwoRowsAndAFileWithNoneAreRefused() {
        assertThatThrownBy(() -> read("Who,,Sums,\nid,name,net,gross\n1,a,2,3\n"))
                .hasMessageContaining("skip-rows");
        assertThatThrownBy(() -> read("id,,\n1,a,b\n2,c,d\n")).hasMessageContaining("skip-rows");
        assertThatThrownBy(() -> read("")).hasMessageContaining("without even a header");
    }

    @Test
    void aLateValueInAColumnWithNoNameIsNotLost() throws IOException {
        assertThat(read("a,b,\n" + "1,2,\n".repeat(200) + "1,2,3\n").rejects).containsExactly("cells: 1,2,3");
    }

    @Test
    void aDateFormatKeepsTheTimeAndPlacesShortYears() throws IOException {
        assertThat(read("at\n13/05/99 10:20:30\n", options -> options.dateFormat = "dd/MM/yy HH:mm:SS")
                        .json())
                .isEqualTo("{'at':'1999-05-13T10:20:30'}");
        assertThatThrownBy(() -> read("at\n13/05/2024 10:20\n", options -> options.dateFormat = "dd/MM/yyyy hh:mm"))
                .hasMessageContaining("a whole time");
    }

    @Test
    void twoDelimitersThatFitAlikeAreNeverGuessedBetween() throws IOException {
        assertThatThrownBy(() -> read("1,5;2,5\n3,5;4,5\n", options -> options.header = false))
                .hasMessageContaining("`delimiter`");
        assertThat(read("51.5,-0.12,10\tLondon\n", options -> options.header = false)
                        .schema
                        .size())
                .isEqualTo(2);
        assertThat(read("id,\"a;b\"\n1,x;y\n").schema.names()).containsExactly("id", "a;b");
    }

    @Test
    void aFileWithAnotherDelimiterSharesNoSpelling() throws IOException {
        for (List<String> rows : List.of(
                List.of("1;1,5", "2,1.234"),
                List.of("1;1,234", "2,\"1,234.5\""),
                List.of("1,1.5", "2;1.234"),
                List.of("1;02/03/2024", "2,01/13/2024"))) {
            for (int i = 0; i < 2; i++) {
                Files.writeString(folder.resolve(i + ".csv"), "id" + rows.get(i).charAt(1) + "x\n" + rows.get(i));
            }
            assertThat(SourceDriver.read(folder, options -> {}).schema.field(1).type())
                    .as("%s", rows)
                    .isEqualTo(Type.STRING);
        }
    }

    @Test
    void aFileMayHaveNoQuoting() throws IOException {
        assertThat(read("id\tt\n1\t\"Hello\n2\t5\"\n", options -> options.quotes = false)
                        .json())
                .isEqualTo("{'id':1,'t':'\\'Hello'} {'id':2,'t':'5\\''}");
    }

    @Test
    void aGivenDateFormatWinsOverOtherRows() throws IOException {
        assertThat(read("t\n2024-05-06\n2024-05-07\n1/2/2024\n", options -> {
                            options.dateFormat = "dd/MM/yyyy";
                            options.schema = Map.of("t", Type.DATE);
                        })
                        .json())
                .isEqualTo("{'t':'2024-05-06'} {'t':'2024-05-07'} {'t':'2024-02-01'}");
    }

    @Test
    void aDeclaredNumberWhoseFirstSeparatorComesLateIsNotGuessed() throws IOException {
        SourceDriver read = read(
                "id;x\n" + "1;2\n".repeat(2000) + "2;1.234\n3;1,50\n",
                options -> options.schema = Map.of("x", Type.DECIMAL));
        assertThat(read.rejects).containsExactly("cast: 2;1.234");
        assertThat(read.json()).endsWith("{'id':3,'x':1.50}");
    }

    @Test
    void aLateColumnThatDiffersOnlyInCaseIsOneOfItsOwn() throws IOException {
        for (int i = 0; i < 9; i++) {
            Files.writeString(folder.resolve(i + ".csv"), i < 8 ? "a,b\n1,1\n" : "a,A\n2,3\n");
        }
        assertThat(SourceDriver.read(folder, options -> {}).json()).endsWith("{'a':2,'b':null,'A':3}");
    }

    @Test
    void aRecordWithNoEndStopsTheReading() {
        assertThatThrownBy(() -> read("a,b\n1,\"open\n2,3\n")).hasMessageContaining("never closed");
        assertThatThrownBy(() -> read("a,b\n1,2\n1," + "x".repeat(Limits.RECORD_BYTES + 9)))
                .hasMessageContaining("limit of 16 MB");
    }

    @Test
    void everyColumnGetsANameOfItsOwn() throws IOException {
        assertThat(read(",a,a,a_2\n1,2,3,4\n").schema.names()).containsExactly("column1", "a", "a_3", "a_2");
        assertThat(read("1,2\n", options -> options.header = false).json()).isEqualTo("{'column1':1,'column2':2}");
        assertThat(read("x,y\nz\na,b\n1,2\n", options -> options.skipRows = 2L).json())
                .isEqualTo("{'a':1,'b':2}");
    }

    @Test
    void bytesThatAreNotTextRejectTheirRecordAndAreKept() throws IOException {
        Path file = Files.write(folder.resolve("in.csv"), "id,city\n1,Orléans\n2,\u0081\n".getBytes(ISO_8859_1));
        assertThat(SourceDriver.read(file, options -> {}).rejects)
                .containsExactly("encoding: 1,Orl\\xE9ans", "encoding: 2,\\x81");
        SourceDriver named = SourceDriver.read(file, options -> options.encoding = "windows-1252");
        assertThat(named.json()).isEqualTo("{'id':1,'city':'Orléans'}");
        assertThat(named.rejects).hasSize(1);

        Files.write(file, "\uFEFFid\tcity\r\n1\tOrléans\r\n".getBytes(StandardCharsets.UTF_16LE));
        assertThat(SourceDriver.read(file, options -> options.splitBytes = 5).json())
                .isEqualTo("{'id':1,'city':'Orléans'}");
    }

    @Test
    void eachFileOfAFolderIsReadByItsOwnHeader() throws IOException {
        for (int i = 0; i < 9; i++) {
            Files.writeString(folder.resolve(i + ".csv"), "a,b\n1,x\n");
        }
        Files.writeString(folder.resolve("9.csv"), "c;B\n2;y\n");
        Files.writeString(folder.resolve("_SUCCESS"), "not data");
        assertThat(SourceDriver.read(folder, options -> {}).json())
                .startsWith("{'a':1,'b':'x','c':null}")
                .endsWith("{'a':null,'b':'y','c':2}");
    }

    @ParameterizedTest
    @ValueSource(strings = {"_delta_log", "delta_0000001_0000001"})
    void aFolderWhoseFilesAreNotItsRowsIsRefused(String name) throws IOException {
        Files.createDirectory(folder.resolve(name));
        assertThatThrownBy(() -> SourceDriver.read(folder, options -> {})).hasMessageContaining(name);
    }
}
