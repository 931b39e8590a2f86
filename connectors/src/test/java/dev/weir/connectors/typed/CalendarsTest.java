package dev.weir.connectors.typed;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CalendarsTest {
    private static Calendars of(String metadata) {
        Map<String, String> values = Stream.of(
                        metadata.replace("~", "org.apache.spark.").split(" "))
                .map(pair -> pair.split("=", -1))
                .collect(Collectors.toMap(pair -> pair[0], pair -> pair[1]));
        return Calendars.of(values::get);
    }

    /** Each writer has stored noon on 1000-03-07, which in the older calendar is 1 March. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ARROW:schema=x                                                           | 07 | 07 | 07T12:00
            ~sql.parquet.row.metadata=x                                              | 01 | 01 | 01T12:00:00Z
            ~version=2.4.8                                                           | 01 | 01 | 01T12:00:00Z
            ~version=3.0.3                                                           | 07 | 07 | 01T12:00:00Z
            ~version=3.5.1                                                           | 07 | 07 | 07T12:00:00Z
            ~version=10.0.0                                                          | 07 | 07 | 07T12:00:00Z
            ~version=4.0.0 ~legacyDateTime=                                          | 01 | 01 | 07T12:00:00Z
            ~version=4.0.0 ~legacyINT96=                                             | 07 | 07 | 01T12:00:00Z
            writer.time.zone=UTC                                                     | 07 | 07 | 07T12:00:00Z
            writer.time.zone=UTC writer.model.name=4.0.1 writer.date.proleptic=false | 01 | 07 | 01T12:00:00Z
            writer.time.zone=UTC writer.model.name=4.0.1 writer.date.proleptic=true  | 07 | 07 | 01T12:00:00Z
            writer.time.zone=UTC writer.proleptic=false                              | 01 | 01 | 07T12:00:00Z
            writer.time.zone=UTC writer.proleptic=true                               | 07 | 07 | 07T12:00:00Z
            """)
    void theMetadataSaysWhichValuesAreJulian(String metadata, String date, String instant, String int96) {
        Calendars calendars = of(metadata);
        Instant stored = Instant.parse("1000-03-07T12:00:00Z");
        assertThat(calendars.date(LocalDate.of(1000, 3, 7).toEpochDay())).hasToString("1000-03-" + date);
        assertThat(calendars.moment(stored.toEpochMilli(), 3, true)).hasToString("1000-03-" + instant + "T12:00:00Z");
        assertThat(calendars.moment(stored.toEpochMilli(), 3, false)).isEqualTo(LocalDateTime.of(1000, 3, 7, 12, 0));
        assertThat(calendars.int96(stored)).hasToString("1000-03-" + int96);
    }

    @ParameterizedTest
    @CsvSource({
        "0000-12-29T20:00:00.000123Z, 0000-12-31T19:52:58.000123Z",
        "0000-12-30T20:00:00.000123Z, 0001-01-01T19:52:58.000123Z",
        "1000-03-06T20:00:00Z, 1000-03-01T19:52:58Z",
        "1582-10-14T20:00:00Z, 1582-10-04T19:52:58Z",
        "1582-10-15T20:00:00Z, 1582-10-15T19:52:58Z",
        "1850-06-01T20:00:00Z, 1850-06-01T19:52:58Z",
        "2024-06-01T19:00:00Z, 2024-06-01T19:00:00Z"
    })
    void noonStaysNoonOnTheWritersClocks(Instant stored, Instant meant) {
        assertThat(of("~version=4.0.0 ~legacyINT96= ~timeZone=America/Los_Angeles")
                        .int96(stored))
                .isEqualTo(meant);
    }
}
