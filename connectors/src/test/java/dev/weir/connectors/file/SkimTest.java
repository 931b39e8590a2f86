package dev.weir.connectors.file;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.api.BadRecordException;
import dev.weir.api.Limits;
import dev.weir.api.event.Event;
import dev.weir.api.value.RawJson;
import dev.weir.api.value.Text;
import dev.weir.values.convert.JsonValues;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The reader that skims JSON takes the lines that the parser takes, and gives the same values. */
class SkimTest {
    private static final List<String> SCALARS = List.of(
            "0",
            "-0",
            "7",
            "-12.50",
            "0.000",
            "1e3",
            "-2.5E-2",
            "123456789012345678",
            "9223372036854775807",
            "9223372036854775808",
            "-9223372036854775808",
            "0.1234567890123456789",
            "true",
            "false",
            "null",
            "\"\"",
            "\"é😀 {[,:\"",
            "\"a\\\"b\\\\\"",
            "\"\\u00e9\\n\\/\"",
            "\"\\ud83d\\ude00\"",
            "\"\\ud55c\"");
    private static final List<String> KEYS =
            List.of("a", "\\u0061", "ab", "a longer key than a word", "é", "q\\\"", "");
    private static final String DAMAGE = "{}[]\",:\\ \t0-.eEtu\u0001d";

    private static String space(Random random) {
        return random.nextInt(6) == 0 ? " \t" : "";
    }

    private static String object(Random random, int depth) {
        return KEYS.stream()
                .filter(key -> random.nextInt(key.startsWith("\\") ? 20 : 2) == 0)
                .map(key -> space(random) + '"' + key + '"' + space(random) + ":" + value(random, key, depth + 1))
                .collect(Collectors.joining(",", "{", space(random) + "}"));
    }

    /** Most keys keep to one kind of container, so that the guess follows them. */
    private static String value(Random random, String key, int depth) {
        String value = SCALARS.get(random.nextInt(SCALARS.size()));
        if (depth < 4 && (key.equals("ab") || (key.isEmpty() && random.nextBoolean()))) {
            value = object(random, depth);
        } else if (depth < 4 && key.equals("é")) {
            value = Stream.generate(() -> value(random, "a", depth + 1))
                    .limit(random.nextInt(3))
                    .collect(Collectors.joining(",", "[", "]"));
        }
        return space(random) + value + space(random);
    }

    private static String damaged(String line, Random random) {
        int at = line.offsetByCodePoints(0, random.nextInt(line.codePointCount(0, line.length())));
        String inserted = random.nextBoolean() ? "" : String.valueOf(DAMAGE.charAt(random.nextInt(DAMAGE.length())));
        return line.substring(0, at)
                + inserted
                + line.substring(random.nextBoolean() ? at : line.offsetByCodePoints(at, 1));
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 4})
    void itAgreesWithTheParserOnSoundAndDamagedLines(int seed, @TempDir Path folder) throws IOException {
        Random random = new Random(seed);
        List<String> lines = Stream.generate(() -> object(random, 0))
                .map(line -> random.nextInt(3) == 0 ? damaged(line, random) : line)
                .limit(4000)
                .toList();
        List<Object> records = new ArrayList<>();
        List<String> rejected = new ArrayList<>();
        for (String line : lines) {
            try {
                records.add(JsonValues.parse(Text.of(line)));
            } catch (BadRecordException e) {
                rejected.add(e.code() + ": " + line);
            }
        }
        SourceDriver read = SourceDriver.read(Files.write(folder.resolve("in.jsonl"), lines), options -> {});
        assertThat(read.rejects).hasSizeGreaterThan(300).isEqualTo(rejected);
        for (int i = 0; i < records.size(); i++) {
            requireSameMembers(read.events.get(i), (Map<?, ?>) records.get(i));
        }
        assertThat(read.events.stream().map(Event::toMap).toList()).isEqualTo(records);
    }

    /** Before anything has parsed them. */
    private static void requireSameMembers(Event event, Map<?, ?> record) {
        for (String name : List.of("a", "ab", "é", "q\"")) {
            assertThat(RawJson.resolve(RawJson.member(event.slot(event.shape().indexOf("ab")), name, Text.of(name))))
                    .isEqualTo(record.get("ab") instanceof Map<?, ?> members ? members.get(name) : null);
        }
    }

    @Test
    void aNestedKeyWithHalfOfASurrogatePairIsRejectedByTheSource(@TempDir Path folder) throws IOException {
        Path file = Files.writeString(folder.resolve("in.jsonl"), "{\"m\":{\"a\":1}}\n{\"m\":{\"\\ud800\":1}}\n");
        assertThat(SourceDriver.read(file, options -> {}).rejects)
                .singleElement()
                .asString()
                .startsWith("encoding");
    }

    @Test
    void aValueThatTheGuessDoesNotFollowIsHeldToTheLimitOfNesting(@TempDir Path folder) throws IOException {
        String lines = IntStream.of(0, 1, Limits.NESTING - 1, Limits.NESTING)
                .mapToObj(depth -> "{\"v\":" + "[".repeat(depth) + "1" + "]".repeat(depth) + "}\n")
                .collect(Collectors.joining());
        SourceDriver read = SourceDriver.read(Files.writeString(folder.resolve("in.jsonl"), lines), options -> {});
        assertThat(read.events).hasSize(3);
        assertThat(read.rejects).hasSize(1);
    }
}
