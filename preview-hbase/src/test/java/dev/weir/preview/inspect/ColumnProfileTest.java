package dev.weir.preview.inspect;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.api.schema.Field;
import dev.weir.api.schema.Type;
import dev.weir.values.convert.TextWriter;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ColumnProfileTest {
    @ParameterizedTest
    @CsvSource({
        "17 30 50, 32.3333",
        "1234567 1234568 1234568, 1234567.67",
        "0.00001 0.00001 0.00002, 0.0000133333",
        "9007199254740993 9007199254740994, 9007199254740993.50",
        "900719925474099311 900719925474099311, 900719925474099311.00"
    })
    void aMeanIsShownWithFewDecimalsAndEveryDigitBeforeThePoint(String values, String mean) {
        List<@Nullable Object> column = new ArrayList<>();
        Stream.of(values.split(" ")).map(BigDecimal::new).forEach(column::add);
        assertThat(TextWriter.toText(
                        ColumnProfile.of(new Field("n", Type.ANY), column).shown("mean")))
                .hasToString(mean);
    }
}
