package dev.weir.etl.text;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.api.value.Text;
import dev.weir.values.convert.Values;
import java.time.LocalDate;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class SecretsTest {
    private static Secrets holding(String value) {
        Secrets secrets = new Secrets();
        secrets.add("env:KEY", value);
        return secrets;
    }

    static Stream<String> values() {
        return Stream.of("hunter2", "eu", "with \"quotes\" and \\", "two\nlines", "hunter2-".repeat(40));
    }

    @ParameterizedTest
    @MethodSource("values")
    void aValueIsHiddenAsAMessageQuotesIt(String value) {
        Secrets secrets = holding(value);
        String hidden = secrets.hide(Values.describe(Text.of(value)) + " is not a long");
        assertThat(hidden).matches("\"\\$\\{env:KEY}(\"|\\.\\.\\.) is not a long");
        assertThat(secrets.hide(hidden)).isEqualTo(hidden);
    }

    @Test
    void aValueThatIsAddedLaterIsHiddenToo() {
        Secrets secrets = holding("hunter2\n");
        assertThat(secrets.hide("hunter2 swordfish")).isEqualTo("${env:KEY} swordfish");
        secrets.add("secret:other", "swordfish");
        assertThat(secrets.hide("hunter2 swordfish")).isEqualTo("${env:KEY} ${secret:other}");
    }

    @Test
    void aNumberOrADateIsHiddenOnlyIfItIsLongEnoughToBeNoAccident() {
        assertThat(holding("482913").hideIn(List.of(482913L, 4829130L)))
                .isEqualTo(List.of(Text.of("${env:KEY}"), 4829130L));
        assertThat(holding("2024-06-03").hideIn(LocalDate.of(2024, 6, 3))).isEqualTo(Text.of("${env:KEY}"));
        assertThat(holding("10").hideIn(10L)).isEqualTo(10L);
    }
}
