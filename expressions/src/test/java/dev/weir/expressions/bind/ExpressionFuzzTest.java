package dev.weir.expressions.bind;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Any text gives a problem, a reject or a value of the type that was promised, and soon. */
public class ExpressionFuzzTest {
    public static void fuzzerTestOneInput(byte[] input) {
        assertThat(ExpressionTest.evaluate(new String(input, UTF_8))).isNotEmpty();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "'",
                "1e999999999",
                "n.a[0]",
                "x ^ 1e308",
                "round(price, big)",
                "day + big",
                "cast(x as decimal(39,0))",
                "s like '\\'",
                "items[big]"
            })
    void oddExpressionsHoldToo(String text) {
        fuzzerTestOneInput(text.getBytes(UTF_8));
    }

    private static final List<String> LEAVES =
            List.of("n", "price", "big", "x", "s", "day", "null", "0", "-1", "2.50", "1e300", "'7'", "true");
    private static final List<String> FORMS = List.of(
            "(%s + %s)",
            "(%s - %s)",
            "(%s * %s)",
            "(%s / %s)",
            "(%s %% %s)",
            "(%s || %s)",
            "(%s < %s)",
            "(%s = %s)",
            "(%s and %s)",
            "greatest(%s, %s)",
            "nullif(%s, %s)",
            "round(%s)",
            "abs(%s)",
            "cast(%s as long)",
            "try_cast(%s as decimal(9,2))",
            "length(%s)");

    private static String generate(Random random, int depth) {
        return depth == 0 || random.nextInt(4) == 0
                ? LEAVES.get(random.nextInt(LEAVES.size()))
                : FORMS.get(random.nextInt(FORMS.size()))
                        .formatted(generate(random, depth - 1), generate(random, depth - 1));
    }

    /** Each of these forms is evaluated in another way, and a branch that is not taken must not reject the record. */
    @Test
    void anExpressionGivesTheSameInsideFormsThatCannotChangeIt() {
        Random random = new Random(3);
        int values = 0;
        for (int round = 0; round < 1500; round++) {
            String text = generate(random, 3);
            String result = ExpressionTest.evaluate(text);
            if (!result.startsWith("problem: ")) {
                for (String form : List.of(
                        "coalesce(%1$s, %1$s)",
                        "case when n = n then %1$s end", "case when n <> n then null else %1$s end")) {
                    assertThat(ExpressionTest.evaluate(form.formatted(text)))
                            .as(form, text)
                            .isEqualTo(result);
                }
                assertThat(ExpressionTest.evaluate("case when n <> n then %s end".formatted(text)))
                        .as(text)
                        .isEqualTo("null");
                values += result.startsWith("reject: ") || result.equals("null") ? 0 : 1;
            }
        }
        assertThat(values).isGreaterThan(300);
    }
}
