package dev.weir.values.convert;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.api.BadRecordException;
import dev.weir.api.UserException;
import dev.weir.api.schema.Type;
import dev.weir.api.value.Text;
import java.time.ZoneOffset;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CastsTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            "12"                         | long           | 12                         | 12
            "2.5"                        | long           | 3                          |
            -2.5                         | int            | -3                         |
            2147483648                   | int            |                            |
            "9223372036854775808"        | long           |                            |
            "1e3"                        | long           | 1000                       | 1000
            "1e999999999"                | long           |                            |
            1.005                        | decimal(4,2)   | 1.01                       |
            100                          | decimal(4,2)   |                            |
            1.5                          | decimal(4,2)   | 1.50                       | 1.50
            "1e400"                      | double         |                            |
            "1e-400"                     | double         |                            |
            "NaN"                        | decimal        |                            |
            0.1                          | float          | 0.1                        | 0.1
            "yes"                        | boolean        | true                       | true
            2                            | boolean        | true                       |
            "2023-02-29"                 | date           |                            |
            "2024-02-29 10:30"           | date           | "2024-02-29"               |
            "2024-02-29 10:30"           | timestamp      | "2024-02-29T10:30:00"      | "2024-02-29T10:30:00"
            "2024-02-29T10:30:00.5+01"   | timestamptz    | "2024-02-29T09:30:00.500Z" | "2024-02-29T09:30:00.500Z"
            "24:00"                      | time           |                            |
            "aGk="                       | bytes          | "aGk="                     | "aGk="
            ["1", null]                  | array<long>    | [1,null]                   | [1,null]
            {"a": "1", "b": "x"}         | record<a: int> | {"a":1,"b":"x"}            | {"a":1,"b":"x"}
            [1]                          | map<long>      |                            |
            """)
    void aCastRoundsAndADeclaredTypeDoesNot(String json, String type, String rounded, String exact) {
        assertThat(cast(Casts.ROUNDING, json, type)).isEqualTo(rounded);
        assertThat(cast(Casts.EXACT, json, type)).isEqualTo(exact);
    }

    /** The result as JSON, or null if the value is rejected. */
    private static String cast(Casts casts, String json, String type) {
        Object value = JsonValues.parse(Text.of(json));
        try {
            return JsonWriter.toText(casts.cast(value, Type.parse(type), ZoneOffset.UTC))
                    .toString();
        } catch (BadRecordException e) {
            return null;
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "decimal(9,2)",
                "decimal",
                "map<array<timestamptz>>",
                "record<a b: int, c: record<d: decimal(3,0)>>"
            })
    void aTypePrintsAsItIsWritten(String text) {
        assertThat(Type.parse(text)).hasToString(text);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"", "lng", "decimal(39,2)", "decimal(2,3)", "array<", "array<int>>", "record<a: int, a: int>"})
    void aBadTypeIsRefused(String text) {
        assertThatThrownBy(() -> Type.parse(text)).isInstanceOf(UserException.class);
    }
}
