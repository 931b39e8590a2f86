package dev.weir.expressions.syntax;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Optional;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ColumnNamesTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
        select day, extract(day from d) from t                  | day   | month  | select month, extract(day from d) from t
        select cast(date as date), date '2024-01-01' from t     | date  | x      | select cast(x as date), date '2024-01-01' from t
        select d + interval '1' day, t.day from t               | day   | year   | select d + interval '1' day, t.year from t
        select first from t order by first nulls first          | first | last   | select last from t order by last nulls first
        select a from t                                         | a     | select | select "select" from t
        select datediff(day, a, b), day from t                  | day   | month  |
        select r.a from t                                       | a     | b      |
        select a, b from t                                      | a     | b      |
        """)
    void onlyColumnsAreRenamed(String query, String old, String next, String expected) {
        assertThat(ColumnNames.replace(query, List.of("t"), old, next)).isEqualTo(Optional.ofNullable(expected));
    }
}
