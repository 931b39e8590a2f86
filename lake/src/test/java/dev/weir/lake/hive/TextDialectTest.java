package dev.weir.lake.hive;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.api.BadRecordException;
import dev.weir.api.codec.ByteWriter;
import dev.weir.api.schema.Type;
import dev.weir.api.value.Text;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class TextDialectTest {
    private static final Type NESTED = Type.parse("record<a: array<string>, m: map<array<string>>, b: bytes>");

    private static String written(TextDialect dialect, Object value, Type type) {
        ByteWriter out = new ByteWriter();
        dialect.write(value, type, 1, out);
        return out.toText().toString();
    }

    @Test
    void nestedValuesHaveHivesSeparators() {
        TextDialect dialect = TextDialect.of(Map.of());
        Map<String, Object> value = Map.of(
                "a",
                Arrays.asList(Text.of("x"), null),
                "m",
                Map.of("k", List.of(Text.of("1"), Text.of("2"))),
                "b",
                new byte[] {1, 2});
        String text = written(dialect, value, NESTED);
        assertThat(text).isEqualTo("x\3\\N\2k\4" + "1\5" + "2\2AQI=");
        assertThat(dialect.read(Text.of(text), NESTED, 1))
                .usingRecursiveComparison()
                .withEqualsForType(Text::equals, Text.class)
                .isEqualTo(value);
    }

    @Test
    void anyTextComesBackOrIsRefused() {
        Random random = new Random(1);
        TextDialect escaping =
                TextDialect.of(Map.of("field.delim", ",", "escape.delim", "\\", "serialization.escape.crlf", "true"));
        TextDialect plain = TextDialect.of(Map.of("field.delim", "44"));
        int refused = 0;
        for (int round = 0; round < 2000; round++) {
            Text value = Text.of(random.ints(random.nextInt(4), 0, 8)
                    .mapToObj(i -> "a,\\Nn\né\2".substring(i, i + 1))
                    .collect(Collectors.joining()));
            assertThat(roundTrip(escaping, value)).isEqualTo(value);
            try {
                assertThat(roundTrip(plain, value)).isEqualTo(value);
            } catch (BadRecordException e) {
                refused++;
            }
        }
        assertThat(refused).isBetween(100, 1500);
    }

    private static Object roundTrip(TextDialect dialect, Text value) {
        String line = written(dialect, value, Type.STRING) + ",next";
        assertThat(line).doesNotContain("\n");
        return dialect.read(dialect.split(Text.of(line), 0, 3).get(0), Type.STRING, 1);
    }
}
