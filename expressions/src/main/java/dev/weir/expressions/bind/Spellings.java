package dev.weir.expressions.bind;

import dev.weir.expressions.syntax.Parser;
import dev.weir.expressions.syntax.Syntax;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** How Hive, Spark and DuckDB spell what Weir has under another name. */
public final class Spellings {

    /**
     * Each function's equivalent in Weir, keyed by its name and number of arguments. The arguments are called a, b and c. Each occurs only
     * once in the equivalent, so that nested calls do not grow exponentially.
     */
    private static final Map<String, String> MEANINGS = table(
            "if/3 iff/3: case when a then b else c end",
            "nvl/2 ifnull/2: coalesce(a, b)",
            "nvl2/3: case when a is not null then b else c end",
            "isnull/1: a is null",
            "isnotnull/1: a is not null",
            "rlike/2 regexp/2 regexp_matches/2: regexp_like(a, b)",
            "strlen/1: octet_length(a)",
            "lcase/1: lower(a)",
            "ucase/1: upper(a)",
            "instr/2: strpos(a, b)",
            "locate/2: strpos(b, a)",
            "string_split/2: string_to_array(a, b)",
            "size/1 array_size/1: cardinality(a)",
            "array_join/2: array_to_string(a, b)",
            "log2/1: log(2, a)",
            "current_date/0 today/0: ${run:date}",
            "current_timestamp/0 now/0: ${run:time}",
            "datediff/2: cast(a as date) - cast(b as date)",
            "date_add/2: add_days(cast(a as date), b)",
            "date_sub/2: add_days(cast(a as date), -b)",
            "add_months/2: cast(cast(a as date) + interval (b) month as date)",
            "last_day/1: cast(date_trunc('month', cast(a as date)) + interval '1 month' as date) - 1",
            "to_date/1 date/1: cast(a as date)",
            "from_unixtime/1: to_char(to_timestamp(a), 'YYYY-MM-DD HH24:MI:SS')",
            "unix_timestamp/1: cast(floor(date_part('epoch', cast(a as timestamptz))) as long)",
            "year/1: date_part('year', a)",
            "quarter/1: date_part('quarter', a)",
            "month/1: date_part('month', a)",
            "week/1 weekofyear/1: date_part('week', a)",
            "day/1 dayofmonth/1: date_part('day', a)",
            "dayofyear/1: date_part('doy', a)",
            "hour/1: date_part('hour', a)",
            "minute/1: date_part('minute', a)",
            "second/1: cast(floor(date_part('second', a)) as int)");

    /** For functions that Weir lacks, or that mean different things in different dialects. */
    private static final Map<String, String> ADVICE = table(
            "date_format strftime: Write to_char(x, 'YYYY-MM-DD HH24:MI:SS').",
            "from_unixtime: Write to_char(to_timestamp(x), 'YYYY-MM-DD').",
            "unix_timestamp strptime: Read text with to_timestamp(x, 'YYYY-MM-DD HH24:MI:SS'), and get seconds with extract(epoch from x).",
            "datediff timestampdiff months_between: Write date_diff('month', earlier, later), which counts whole units.",
            "dateadd timestampadd: Write x + interval (n) day.",
            "dayofweek weekday: Write extract(dow from x), in which Sunday is 0, or isodow, in which it is 7.",
            "from_utc_timestamp to_utc_timestamp: Write x at time zone 'Europe/Paris'.",
            "split: Write string_to_array for a plain separator, or regexp_split_to_array for a pattern.",
            "substring_index: Write split_part.",
            "sha2: Write sha256.",
            "hash xxhash64 crc32: Write md5 or sha256.",
            "rand random uuid: A run must give the same result when a task is retried, so there is no random value. Use md5 of a key.",
            "monotonically_increasing_id: Write row_number() over (order by ...).",
            "pmod: Write (a % b + b) % b.",
            "bround: Write round, which takes a half away from zero.",
            "decode: Write case.",
            "named_struct struct map: Write json_build_object('name', value, ...).",
            "sort_array: Write array_sort, which puts nulls last.",
            "slice: Write array_slice, which counts from 0.",
            "parse_url: Write url_host, url_path, url_query or url_parameter.",
            "from_json json_tuple: Write x ->> 'key', or use the parse-json stage.",
            "first last: Write any_value, or min_by and max_by with the value that says which comes first.",
            "percentile_approx approx_percentile approx_quantile: Write percentile_disc(0.5) within group (order by x).",
            "std: Write stddev_samp or stddev_pop.",
            "explode unnest posexplode inline stack: Put unnest(x) in the from of a query, or use the explode stage.",
            "grouping grouping_id: It belongs in a query with a group by.");

    private Spellings() {}

    /** @param rows each a list of keys, a colon, and their value */
    private static Map<String, String> table(String... rows) {
        Map<String, String> table = new LinkedHashMap<>();
        for (String row : rows) {
            int colon = row.indexOf(':');
            Stream.of(row.substring(0, colon).split(" ")).forEach(key -> table.put(key, row.substring(colon + 2)));
        }
        return Collections.unmodifiableMap(table);
    }

    /** Each call, such as {@code nvl(a, b)}, and what it means. */
    public static Map<String, String> all() {
        Map<String, String> all = new LinkedHashMap<>();
        MEANINGS.forEach((key, meaning) -> all.put(
                key.replaceFirst("/.", "") + "("
                        + String.join(", ", List.of("a", "b", "c").subList(0, key.charAt(key.length() - 1) - '0'))
                        + ")",
                meaning));
        return all;
    }

    private static String keyOf(Syntax.Call call) {
        return call.name() + "/" + call.arguments().size();
    }

    static Optional<String> advice(Syntax.Call call) {
        return MEANINGS.containsKey(keyOf(call)) ? Optional.empty() : Optional.ofNullable(ADVICE.get(call.name()));
    }

    static Optional<Syntax> translate(Syntax.Call call) {
        return Optional.ofNullable(MEANINGS.get(keyOf(call))).map(meaning -> fill(Parser.parse(meaning), call));
    }

    /** Substitutes the call's arguments into its equivalent. Every other part gets the call's span, so that messages point at the call. */
    private static Syntax fill(Syntax meaning, Syntax.Call call) {
        if (meaning instanceof Syntax.Reference argument) {
            return call.arguments().get(argument.path().root().charAt(0) - 'a');
        } else if (meaning instanceof Syntax.Literal literal) {
            return new Syntax.Literal(literal.value(), call.span());
        } else if (meaning instanceof Syntax.Parameter parameter) {
            return new Syntax.Parameter(parameter.name(), call.span());
        } else if (meaning instanceof Syntax.Conversion cast) {
            return new Syntax.Conversion(fill(cast.operand(), call), cast.type(), false, call.span());
        }
        return new Syntax.Call(
                ((Syntax.Call) meaning).name(),
                meaning.parts().stream().map(part -> fill(part, call)).toList(),
                call.span());
    }
}
