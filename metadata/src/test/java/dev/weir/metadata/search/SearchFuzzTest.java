package dev.weir.metadata.search;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.api.UserException;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Any text is refused, or becomes a query with no part that is empty, which would match everything. */
public class SearchFuzzTest {
    public static void fuzzerTestOneInput(byte[] input) {
        String text = new String(input, UTF_8);
        try {
            for (List<SearchQuery.Clause> clauses : SearchQuery.parse(text).alternatives()) {
                assertThat(clauses).isNotEmpty();
                for (SearchQuery.Clause clause : clauses) {
                    assertThat(clause.terms())
                            .isNotEmpty()
                            .noneMatch(term -> term.words().isEmpty());
                }
            }
        } catch (UserException e) {
            assertThat(e).hasMessageStartingWith("A query has");
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "OR",
                "a OR OR",
                "\"",
                "\"\":",
                "a:\"*",
                "a: OR b",
                "**a**",
                "10:30: x",
                "a:b:c \"d e\"*",
                "a: - OR"
            })
    void oddQueriesHoldToo(String text) {
        fuzzerTestOneInput(text.getBytes(UTF_8));
    }
}
