package dev.weir.values.convert;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.api.BadRecordException;
import dev.weir.api.event.FieldPath;
import dev.weir.api.value.RawJson;
import dev.weir.api.value.Text;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Any text names a place, where a value can be put, found and removed. */
public class PathFuzzTest {
    public static void fuzzerTestOneInput(byte[] input) {
        String text = new String(input, UTF_8);
        FieldPath path = FieldPath.parse(text);
        assertThat(FieldPath.parse(path.toString())).isEqualTo(path);
        Object root = JsonValues.parse(Text.of("{\"a\":[{\"b\":1},[2,3]],\"c\":{\"d\":null}}"));
        try {
            Object changed = path.replace(root, true);
            assertThat(path.within(changed)).isEqualTo(true);
            assertThat(path.within(RawJson.resolve(path.removeFrom(changed)))).isNotEqualTo(true);
        } catch (BadRecordException e) {
            assertThat(e.code()).isEqualTo("path");
            assertThat(path.within(root)).isNull();
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"", ".", "r.a[0].b", "r.a[1][01]", "r.a[9]", "r..a", "r.c.d.e", "r[", "r.a[4294967296]", "r.a.b"
            })
    void oddPathsHoldToo(String text) {
        fuzzerTestOneInput(text.getBytes(UTF_8));
    }
}
