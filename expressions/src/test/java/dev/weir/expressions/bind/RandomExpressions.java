package dev.weir.expressions.bind;

import dev.weir.api.schema.Schema;
import dev.weir.api.schema.Type;
import dev.weir.api.value.RawJson;
import dev.weir.api.value.Text;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Makes random expressions and rows for them, with nulls, numbers at the edge of a long, and values that are rejected. */
record RandomExpressions(Random random) {
    static final Schema SCHEMA = Type.parse(
                    "record<i: int, n: long, p: decimal(9,2), q: decimal, x: double, s: string, t: string, d: date, e: date,"
                            + " at: timestamp, b: boolean, m: any>")
            .members();

    /** Each capital letter stands for an expression: a number, a text, a date or a condition. */
    private static final Map<Character, String[]> FORMS = Map.of(
            'N',
            forms("""
                    (N + N); (N - N); (N * N); (N / N); (N % N); (- N); abs(N); mod(N, N); round(N); round(N, 1); round(N, i); floor(N); ceil(N)
                    trunc(N, 1); trunc(N); sqrt(N); power(N, 2); cast(N as int); cast(N as long); cast(N as double); cast(N as decimal)
                    cast(N as decimal(6,1)); try_cast(N as decimal(18,4)); cast(T as long); try_cast(T as decimal); try_cast(T as double)
                    length(T); strpos(T, T); ascii(T); regexp_count(T, 'a|b*'); date_diff('day', D, D); date_diff('hour', at, D); date_part('year', D)
                    date_part('hour', D); date_part('minute', at); date_part('week', at); date_part('dow', at); cast(x as decimal(9,2)); cast(x as long)
                    coalesce(N, N); nullif(N, N); greatest(N, N, N); least(N, N); case when C then N when C then N else N end
                    case N when N then N else N end"""),
            'T',
            forms("""
                    lower(T); upper(T); initcap(T); trim(T); ltrim(T, T); rtrim(T, T); (T || N); (T || T); concat_ws(T, T, N); substr(T, i); substr(T, i, i)
                    left(T, i); right(T, i); lpad(T, i, T); rpad(T, i); replace(T, T, T); translate(T, T, T); split_part(T, T, i); repeat(T, i)
                    to_json(string_to_array(T, T)); cast(N as string); to_char(D, 'yyyy-mm'); regexp_extract(T, '([a-z]+)b', 1); coalesce(T, T)
                    regexp_replace(T, 'a*', '<\\&>', 'g'); case when C then 'yes' when C then 'no' end; case T when T then T else T end; greatest(T, T)"""),
            'D',
            forms(
                    "(d + i); (e - n); cast(at as date); coalesce(D, D); date_trunc('month', D); date_trunc('week', at); date_trunc('hour', D); (at - interval '36 hours 1 microsecond');  (D + interval '1 day'); try_cast(T as date)"),
            'C',
            forms("""
                    (N < N); (N = N); (N >= N); (N <> N); (T = T); (T < T); (D <= D); (D = D); (C and C); (C or C); (C and C and C); (not C); (N is null)
                    (T is not null); (N between N and N); (N is distinct from N); (N in (N, N, N)); (N in (0, 1, 2, 3, 2.50, 5, 7, -1, 0.1))
                    (T in ('a', 'b', '', 'ab', 'é', 'c', 'd', 'e')); (T like T); (T ilike T); (T like '%a_%'); (T ~ 'a+b|^c'); (m = N); (m < T)
                    starts_with(T, T); ends_with(T, T); contains(T, T); coalesce(C, C); (C = C)"""));

    private static final Map<Character, String[]> LEAVES = Map.of(
            'N', forms("i; i; n; n; p; p; q; q; x; x; m; 0; 1; 2.50; 100; 0.001; cast(1.5 as double); null"),
            'T', forms("s; s; t; t; 'a'; ''; 'é'; ' '"),
            'D', forms("d; e; at; date '2024-01-31'"),
            'C', forms("b; (i > 0); (p < 1); true"));

    private static final String[] TEXT_PARTS = {
        "a", "a", "b", "A", " ", "é", "😀", "%", "_", "\\", "1", "2.5", "-", "k", "\u212A"
    };

    private static String[] forms(String text) {
        return text.split("; |\n");
    }

    private <T> T any(T[] choices) {
        return choices[random.nextInt(choices.length)];
    }

    String expression() {
        return expression("NNNTTDCC".charAt(random.nextInt(8)), 1 + random.nextInt(3));
    }

    private String expression(char kind, int depth) {
        StringBuilder text = new StringBuilder();
        for (char next : any((depth <= 0 ? LEAVES : FORMS).get(kind)).toCharArray()) {
            text.append(
                    FORMS.containsKey(next) ? expression(next, depth - 1 - random.nextInt(2)) : String.valueOf(next));
        }
        return text.toString();
    }

    /** Only some columns have nulls and extreme values, since one of those sends a whole batch to the general loop. */
    Object[] column(String field, int rows) {
        boolean hasNulls = random.nextBoolean();
        boolean hasExtremes = random.nextInt(4) == 0;
        Object[] contents = new Object[rows];
        for (int row = 0; row < rows; row++) {
            contents[row] = hasNulls && random.nextInt(6) == 0
                    ? (random.nextBoolean() ? null : RawJson.ABSENT)
                    : value(field, hasExtremes && random.nextInt(4) == 0, hasNulls);
        }
        return contents;
    }

    private Object value(String field, boolean isExtreme, boolean isVaried) {
        long digits = isExtreme
                ? (random.nextBoolean() ? random.nextLong() : Long.MIN_VALUE) >> random.nextInt(12)
                : random.nextInt(2000) - (isVaried ? 1000 : -1);
        return switch (field) {
            case "i" -> (long) random.nextInt(9) - 3;
            case "n" -> digits;
            case "p" -> BigDecimal.valueOf(digits % 1_000_000_000, 2);
            case "q" ->
                random.nextBoolean() ? (Object) (digits / 9) : BigDecimal.valueOf(digits, 1 + random.nextInt(3));
            case "x" ->
                isExtreme ? any(new Double[] {Double.NaN, -0.0, 1e308, 0.49999999999999994, 1e17}) : digits / 200.0;
            case "d", "e" -> LocalDate.ofEpochDay(digits % 20_000);
            case "at" -> LocalDateTime.ofEpochSecond(digits % 20_000 * 43_201, isExtreme ? 1 : 0, ZoneOffset.UTC);
            case "b" -> random.nextBoolean();
            case "m" ->
                isVaried ? new RawJson(Text.of(any(forms("1; 2.50; \"a\"; null; [1]; 1e99999")))) : (Object) digits;
            case "t" ->
                isVaried
                        ? text()
                        : Text.of(BigDecimal.valueOf(digits, random.nextInt(3)).toPlainString());
            default -> text();
        };
    }

    private Text text() {
        return Text.of(Stream.generate(() -> any(TEXT_PARTS))
                .limit(random.nextInt(random.nextInt(4) == 0 ? 16 : 5))
                .collect(Collectors.joining()));
    }
}
