package dev.weir.expressions.bind;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.api.BadRecordException;
import dev.weir.api.event.Event;
import dev.weir.api.event.EventMetadata;
import dev.weir.api.event.FieldPath;
import dev.weir.api.event.FieldRef;
import dev.weir.api.plugin.Expression;
import dev.weir.api.plugin.Location;
import dev.weir.api.plugin.Name;
import dev.weir.api.plugin.StageContext;
import dev.weir.api.schema.Field;
import dev.weir.api.schema.Schema;
import dev.weir.api.schema.Type;
import dev.weir.api.value.Text;
import dev.weir.expressions.eval.Need;
import dev.weir.values.codec.ValueOrder;
import dev.weir.values.convert.Casts;
import dev.weir.values.convert.JsonValues;
import dev.weir.values.convert.JsonWriter;
import java.io.Serializable;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ExpressionTest {
    private static final Schema SCHEMA = Type.parse(
                    "record<n: long, big: long, price: decimal(9,2), x: double, s: string, nothing: string, day: date, at: timestamptz,"
                            + " iso: string, mixed: any, items: array<long>, Two Words: long>")
            .members();
    private static final String RECORD = """
            {"n": 7, "big": 9000000000000000000, "price": 0.10, "x": 0.5, "s": "Straße 😀1", "nothing": null, "day": "2024-01-31",
             "at": "2024-03-30T12:00:00Z", "iso": "2024-01-31T10:00:00", "mixed": "text", "items": [1, 2], "Two Words": 2}""";

    /** The value as JSON, or else the first problem or the reject's code. */
    static String evaluate(String text) {
        FakeContext context = new FakeContext();
        Typed typed = new RecordScope(context, SCHEMA).bind(new Expression(text, new Location(0, "", 0)));
        if (!context.problems.isEmpty()) {
            return "problem: " + context.problems.get(0);
        }
        Map<?, ?> values =
                (Map<?, ?>) Casts.EXACT.cast(JsonValues.parse(Text.of(RECORD)), Type.record(SCHEMA), ZoneOffset.UTC);
        Event event = new Event(
                SCHEMA.shape(),
                values.values().toArray(),
                EventMetadata.at(Instant.EPOCH).withAttribute("host", "a"));
        try {
            Object value = typed.node().evaluate(event);
            Object conformed = Casts.EXACT.cast(value, typed.type(), ZoneOffset.UTC);
            assertThat(value == null || ValueOrder.compare(value, conformed) == 0)
                    .as("%s is a %s", value, typed.type())
                    .isTrue();
            assertThat(value == null || !Need.INTEGER.isMetBy(typed.type()) || value instanceof Long)
                    .as("a %s is a Long", typed.type())
                    .isTrue();
            return JsonWriter.toText(value).toString();
        } catch (BadRecordException e) {
            return "reject: " + e.code();
        }
    }

    @ParameterizedTest
    @CsvSource(delimiterString = "=>", quoteCharacter = '`', textBlock = """
            1 + 2 * 3 - -4                                     => 11
            n / 2                                              => 3.5
            hmac_sha256('what do ya want for nothing?', 'Jefe') => "5bdcc146bf60754e6a042426089575c75a003f089d2739839dec58b964ec3843"
            get_json_object('{"a":[{"b":2}]}', '$.a[0].b')     => "2"
            get_json_object('{', '$.a')                        => null
            from_unixtime(86400) || unix_timestamp('1970-01-01 00:01:00') => "1970-01-02 01:00:00-3540"
            nvl2(null, 1, 2) + instr('abc', 'c') + size([1])   => 6
            (1, null) is distinct from (1, 2)                  => true
            url_host('https://u:p@[::1]:80/a b?x=1#top')       => "[::1]"
            url_port('//h:8080') || url_path('http://h/a|b?x') => "8080/a|b"
            url_parameter('/p?a=1&q=caf%C3%A9+x&q=2', 'q')     => "café x"
            url_decode('%E9')                                  => reject: function
            array_sort(array_union([3, null, 1], [1.0, 2]))    => [1,2,3,null]
            array_slice(array_concat([1, 2], [3]), 1, -1)      => [2]
            array_except(flatten([[1, 2], [2, 3]]), [3])       => [1,2]
            array_intersect(array_append([1], 2), [2])         => [2]
            array_max(array_remove([1, 5], 5))                 => 1
            map_keys(map_concat(json_build_object('a', 1), json_build_object('b', 2))) => ["a","b"]
            0.3 / price                                        => 3
            1 / 3                                              => 0.33333333333333333333333333333333333333
            -n % 3                                             => -1
            big + big                                          => 18000000000000000000
            big * big                                          => 81000000000000000000000000000000000000
            big * big * 2                                      => reject: overflow
            n / (n - 7)                                        => reject: division-by-zero
            x / 0                                              => reject: division-by-zero
            price + x                                          => 0.6
            -9223372036854775808 / -1                          => 9223372036854775808
            abs(-9223372036854775808)                          => 9223372036854775808
            "Two Words" ^ 3                                    => 8.0
            round(2.5) || round(-2.5) || round(1250, -2)       => "3-31300"
            round(cast(2.675 as double), 2)                    => 2.68
            floor(-price) || ceil(price) || trunc(1.99, 1)     => "-111.9"
            substr(s, cast(n as decimal(5,0)) + floor(price) + 2) => "1"
            iso + interval '1 second' = timestamptz '2024-01-31 09:00:01Z' => true
            to_date('13/05/99', 'DD/MM/YY')                    => "1999-05-13"
            to_timestamp('2024-01-31 30', 'YYYY-MM-DD MI')     => reject: function
            to_date('2024-03', 'YYYY-MM')                      => "2024-03-01"
            '{"a": "[1]"}' -> 'a' -> 0                         => null
            sqrt(-1)                                           => reject: function
            nothing = 'a' or n = 7                             => true
            nothing = 'a' and n = 7                            => null
            not (nothing = 'a' and n = 8)                      => true
            n not in (1, null)                                 => null
            n not between 8 and null                           => true
            nothing is not distinct from null                  => true
            (nothing = 'a') is not true                        => true
            price = 0.1 and x = 0.50 and n = 7.0               => true
            n = 0 and 1 / 0 = 1                                => false
            case n when 1 then 'one' when 7 then 'seven' end   => "seven"
            case when n > 9 then 1 else x end                  => 0.5
            coalesce(try_cast(s as long), nullif(n, 7), -1)    => -1
            greatest(1, null, price)                           => 1
            s::long                                            => reject: cast
            length(s) || upper(s)                              => "9STRASSE 😀1"
            substring(s from 8 for 1) || substr(s, 0, 2)       => "😀S"
            left(s, -1) || right(s, 2)                         => "Straße 😀😀1"
            lpad('7', 4, 'ab') || rpad(s, 2)                   => "aba7St"
            position('1' in s) || split_part('a,b', ',', -1)   => "9b"
            concat('a', nothing, 1) || concat_ws('-', 1, nothing, 2) => "a11-2"
            s || nothing                                       => null
            initcap('hi THERE') || translate('abc', 'ab', 'x') => "Hi Therexc"
            repeat(s, 9000000)                                 => reject: overflow
            s like 'Stra_e _1' and 'a%' like 'a\\%'            => true
            s ilike 'stra%' and 'a.c' not like 'abc'           => true
            regexp_replace('a1b22', '([0-9])+', '<\\1>', 'g')  => "a<1>b<2>"
            repeat('a', 5000) ~ '(a+)+b'                       => false
            regexp_match(s, '(S)(x)?')                         => ["S",null]
            day + 1                                            => "2024-02-01"
            day - date '2023-12-31'                            => 31
            day + interval '1 month'                           => "2024-02-29T00:00:00"
            at + interval '1 day'                              => "2024-03-31T11:00:00Z"
            at + interval '24 hours'                           => "2024-03-31T12:00:00Z"
            at at time zone 'Asia/Tokyo'                       => "2024-03-30T21:00:00"
            extract(hour from at) || extract(dow from day)     => "133"
            date_trunc('week', day)                            => "2024-01-29"
            date_diff('month', day, '2024-03-30')              => 1
            to_char(day, 'Dy DD Mon YYYY')                     => "Wed 31 Jan 2024"
            to_date('3/4/2024', 'DD/MM/YYYY')                  => "2024-04-03"
            to_date('31/02/2024', 'DD/MM/YYYY')                => reject: function
            to_timestamp('31/Jan/2024:01:00:00 +0130', 'DD/Mon/YYYY:HH24:MI:SS TZHTZM') => "2024-01-30T23:30:00Z"
            to_timestamp('2024-01-31 01 -02', 'YYYY-MM-DD HH24 OF') => "2024-01-31T03:00:00Z"
            to_char(to_timestamp(0), 'HH24 TZH:TZM')           => "01 +01:00"
            to_timestamp(-1.5)                                 => "1969-12-31T23:59:58.500Z"
            iso > day and day < '2024-01-31 00:01'             => true
            extract(year from iso)                             => 2024
            mixed > 1                                          => reject: type
            mixed + 1                                          => reject: type
            items[1] + items[n - 7] + cardinality(items)       => 5
            '{"a": [1, {"b": 2}]}' -> 'a' -> 1 ->> 'b'         => "2"
            json_build_object('k', items)                      => {"k":[1,2]}
            md5('a')                                           => "0cc175b9c0f1b6a831c399e269772661"
            event_type() || event_attribute('host') || event_time() => "eventa1970-01-01T00:00:00Z"
            ${who}                                             => "x' or true --"
            '<${who}> $${who}'                                 => "<x' or true --> ${who}"
            """)
    void anExpressionHasItsValue(String expression, String expected) {
        assertThat(evaluate(expression)).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiterString = "=>", quoteCharacter = '`', textBlock = """
            s > 1                       => cannot compare "s" (string) with 1 (int). Convert one with cast
            s + 1                       => needs a number, but has "s" (string)
            n and true                  => needs a condition
            day > 2024-02-01            => Write date '2024-02-01'
            007                         => Write '007'
            lowr(s)                     => Did you mean "lower"?
            lower(s, s)                 => It takes (text)
            sum(n)                      => it belongs in group-by
            n +                         => expected a value, but it ends here
            'open                       => never closed
            n > 1 && n < 2              => Write "and"
            Two Words                   => takes double quotes
            day < '2024-13-01'          => "2024-13-01" is not a date
            cast(day as long)           => cannot cast "day" (date) to long
            cast(n as lng)              => "lng" is not a type
            regexp_like(s, '(')         => not one of RE2's
            extract(eon from day)       => "eon" is no part
            at - at                     => date_diff
            day + interval '1 fortnight' => cannot read the interval
            """)
    void aMistakeIsFoundBeforeTheRun(String expression, String message) {
        assertThat(evaluate(expression)).startsWith("problem: ").contains(message);
    }

    @Test
    void sizePastTheLimitsIsRefusedAndLongListsAreNot() {
        assertThat(evaluate("(".repeat(5000) + "1" + ")".repeat(5000))).contains("limit of 100 levels");
        assertThat(evaluate("not ".repeat(5000) + "true")).contains("limit of 100 levels");
        assertThat(evaluate("n" + " + 1".repeat(5000))).contains("more than 250 operators");
        assertThat(evaluate("n = 1" + " or n = 7".repeat(5000))).isEqualTo("true");
    }

    static final class FakeContext implements StageContext {
        @Override
        public List<Object> sample(FieldRef field) {
            return List.of();
        }

        @Override
        public Optional<Serializable> learned() {
            return Optional.empty();
        }

        @Override
        public Schema addInput(Name dataset) {
            throw new UnsupportedOperationException();
        }

        final List<String> problems = new ArrayList<>();

        @Override
        public List<Schema> inputs() {
            return List.of(SCHEMA);
        }

        @Override
        public List<String> inputNames() {
            return List.of("in");
        }

        @Override
        public Optional<Object> parameter(String name, Location location) {
            return Optional.of(Text.of("x' or true --"));
        }

        @Override
        public ZoneId zone() {
            return ZoneId.of("Europe/Paris");
        }

        @Override
        public Location locate(String property) {
            return new Location(0, "", 0);
        }

        @Override
        public void error(Location location, String message) {
            problems.add(message);
        }

        @Override
        public void typeError(Location location, String message) {
            problems.add(message);
        }

        @Override
        public void warning(Location location, String message) {
            problems.add(message);
        }

        @Override
        public FieldRef field(Schema schema, FieldPath path, Location location) {
            if (schema.indexOf(path.root()) < 0) {
                problems.add("no field " + path);
                return new FieldRef(-1, path, new Field(path.leaf(), Type.NULL));
            }
            Field root = schema.field(schema.indexOf(path.root()));
            return new FieldRef(
                    schema.indexOf(path.root()),
                    path,
                    path.isTopLevel()
                            ? root
                            : new Field(
                                    root.name(),
                                    root.name().equals("items") && path.steps().size() == 1
                                            ? root.type().element()
                                            : Type.ANY));
        }
    }
}
