package dev.weir.expressions.bind;

import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The names of the functions that see several records. */
public final class AggregateNames {

    /** Other dialects' names for the same aggregates. */
    private static final Map<String, String> ALIASES = Map.ofEntries(
            Map.entry("mean", "avg"),
            Map.entry("stddev_samp", "stddev"),
            Map.entry("var_samp", "variance"),
            Map.entry("every", "bool_and"),
            Map.entry("arg_min", "min_by"),
            Map.entry("arg_max", "max_by"),
            Map.entry("list", "array_agg"),
            Map.entry("listagg", "string_agg"),
            Map.entry("group_concat", "string_agg"),
            Map.entry("quantile_cont", "percentile_cont"),
            Map.entry("percentile", "percentile_cont"),
            Map.entry("quantile_disc", "percentile_disc"));

    private static final List<String> AGGREGATES = List.of(
            "count",
            "sum",
            "min",
            "max",
            "avg",
            "median",
            "mode",
            "stddev",
            "stddev_pop",
            "variance",
            "var_pop",
            "corr",
            "covar_samp",
            "covar_pop",
            "array_agg",
            "collect_list",
            "collect_set",
            "string_agg",
            "percentile_cont",
            "percentile_disc",
            "min_by",
            "max_by",
            "any_value",
            "bool_and",
            "bool_or",
            "count_if",
            "approx_count_distinct");

    private static final List<String> WINDOW_FUNCTIONS = List.of(
            "row_number",
            "rank",
            "dense_rank",
            "percent_rank",
            "cume_dist",
            "ntile",
            "lag",
            "lead",
            "first_value",
            "last_value",
            "nth_value");

    private AggregateNames() {}

    /** The name that Weir's documentation uses for an aggregate. */
    public static String canonical(String name) {
        return ALIASES.getOrDefault(name, name);
    }

    public static boolean isAggregate(String name) {
        return AGGREGATES.contains(canonical(name));
    }

    /** Returns whether the name is that of a function, such as {@code rank}, that can be used only over a window. */
    public static boolean isWindowFunction(String name) {
        return WINDOW_FUNCTIONS.contains(name);
    }

    /** The aggregates and the window functions, without their aliases. */
    public static List<String> all() {
        return Stream.concat(AGGREGATES.stream(), WINDOW_FUNCTIONS.stream()).toList();
    }
}
