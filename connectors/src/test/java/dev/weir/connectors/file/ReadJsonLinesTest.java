package dev.weir.connectors.file;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.api.schema.Type;
import dev.weir.values.convert.TextWriter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ReadJsonLinesTest {
    @TempDir
    Path folder;

    private SourceDriver read(String text, Consumer<SourceDriver.Options> settings) throws IOException {
        return SourceDriver.read(Files.writeString(folder.resolve("in.jsonl"), text.replace('\'', '"')), settings);
    }

    @Test
    void everySplitSizeGivesTheSameRecords() throws IOException {
        String text =
                "\uFEFF{'a':1,'b':{'c':[1,2]}}\r\n\r\n{ 'b' : null , 's' : 'é\\n\\ud83d\\ude00' }\n  \n{'s':'x','a':0.10}\n{}";
        for (long size = 1; size < text.length() + 5; size++) {
            long splitBytes = size;
            assertThat(read(text, options -> options.splitBytes = splitBytes).json())
                    .isEqualTo("{'a':1,'b':{'c':[1,2]}} {'b':null,'s':'é\\n😀'} {'a':0.10,'s':'x'} {}");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            1         | 2.5                            | decimal
            1         | 123456789012345678901234567890 | decimal
            1         | 'x'                            | any
            1.5       | 1.0E300                        | any
            null      | true                           | boolean
            []        | [{'k':1}]                      | array<record<k: long>>
            {'k':1}   | {'k':1,'late':'x'}             | record<k: long, late: string>
            {'k':[1]} | {'k':{'m':1}}                  | record<k: any>
            """)
    void aValueFarIntoTheFileWidensTheType(String usual, String late, String type) throws IOException {
        SourceDriver read = read(
                ("{'v':" + usual + "}\n").repeat(5000) + "{'v':" + late + ",'new':1}\n",
                options -> options.splitBytes = 20_000);
        assertThat(read.schema).hasToString("v: " + type + ", new: long");
        assertThat(read.json()).endsWith("{'v':" + usual + "} {'v':" + late + ",'new':1}");
        assertThat(read.passes).isEqualTo(2);
    }

    @Test
    void anObjectWithDataForKeysIsAMap() throws IOException {
        SourceDriver read = read(
                IntStream.range(0, 6000)
                        .mapToObj(i -> "{'v':{'k" + i / 10 + "':1}}\n")
                        .collect(Collectors.joining()),
                options -> {});
        assertThat(read.schema).hasToString("v: map<any>");
        assertThat(read.events).hasSize(6000);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{'a':1",
                "{'a':'x",
                "{'a':1}{'a':2}",
                "{'a':1},",
                "[1]",
                "noise",
                "{'a':1,'a':2}",
                "{'o':{'k':1,'k':2}}",
                "{'o':{'s':'\\ud800'}}",
                "{'a':1e99999}",
                "{'a':01}"
            })
    void aBadLineIsRejectedAloneAndTeachesNothing(String line) throws IOException {
        String good = "{'a':1,'o':{'k':1,'s':''}}\n";
        SourceDriver read = read(good + line + "\n" + good, options -> {});
        assertThat(read.events).hasSize(2);
        assertThat(read.rejects).singleElement().asString().endsWith(": " + line.replace('\'', '"'));
        assertThat(read.schema).hasToString("a: long, o: record<k: long, s: string>");
    }

    @Test
    void keysThatMultiplyFromLevelToLevelGiveAny() throws IOException {
        SourceDriver read = read(
                IntStream.range(0, 9000)
                        .mapToObj(i -> "{'m':{'a" + i / 90 + "':{'b" + i % 90 + "':1}}}\n")
                        .collect(Collectors.joining()),
                options -> {});
        assertThat(read.schema).hasToString("m: any");
        assertThat(read.events).hasSize(9000);
    }

    @Test
    void aNestedValueKeepsItsTextWhereverASplitBegins() throws IOException {
        SourceDriver read = read(
                "{'p':1.5,'o':{'a': 1}}\n".repeat(5000) + "{'p':2,'o':{'a': 1}}\n".repeat(100),
                options -> options.splitBytes = 500);
        assertThat(read.events.stream()
                        .map(event -> TextWriter.toText(event.slot(1)).toString())
                        .distinct())
                .containsExactly("{\"a\": 1}");
    }

    @Test
    void nestingPastTheLimitIsRejected() throws IOException {
        Function<Integer, String> nested = depth -> "{'a':" + "[".repeat(depth) + "]".repeat(depth) + "}\n";
        SourceDriver read = read(nested.apply(99) + nested.apply(100) + nested.apply(100_000), options -> {});
        assertThat(read.events).hasSize(1);
        assertThat(read.rejects).hasSize(2);
    }

    @Test
    void aDeclaredTypeConvertsOrRejects() throws IOException {
        SourceDriver read = read(
                "{'day':'2024-01-31','n':'12','z':7}\n{'n':1.5}\n{'day':''}\n",
                options ->
                        options.schema = Map.of("Day", Type.DATE, "n", Type.INT, "z", Type.STRING, "never", Type.LONG));
        assertThat(read.schema).hasToString("day: date, n: int, z: string, never: long");
        assertThat(read.json()).isEqualTo("{'day':'2024-01-31','n':12,'z':'7'} {'day':null}");
        assertThat(read.rejects).containsExactly("cast: {\"n\":1.5}");
    }
}
