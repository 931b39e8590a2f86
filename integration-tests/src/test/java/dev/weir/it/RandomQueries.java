package dev.weir.it;

import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Makes random queries. Each form has the columns of {@link RandomSql#table}, so that it can stand for X or Y in any other. */
record RandomQueries(Random random, RandomSql sql) {

    private static final String ALL = "id, a, b, p, s, t, d";

    private static final List<String> FORMS = List.of(
            "select * from X x where #c",
            "select id, #i % 9 as a, b, p, #t as s, t, d from X x",
            "select distinct a % 3 as id, a, a as b, 1.50 as p, s, s as t, date '2024-01-01' as d from X x",
            "select x.id, y.a, x.b, y.p, x.s, y.t, x.d from X x JOIN Y y on ON",
            "select x.id, y.a, x.b, y.p, x.s, y.t, x.d from X x JOIN Y y on ON where PAIR",
            "select x.id, a, y.b, x.p, s, y.t, y.d from X x JOIN Y y using (a, s)",
            "select x.id, y.a, z.b, y.p, z.s, x.t, z.d from X x, Y y, r z where x.a = y.a and z.a = x.a and z.id < 9 and PAIR",
            "select * from X x where TEST",
            "select * from X x where #c and TEST",
            "select * from X x where TEST or #c",
            "select id, case when TEST then 1 when not TEST then 2 end as a, b, p, s, t, d from X x",
            "select id, a, (select 1 + NUMBER from Y y where ON) as b, p, s, t, d from X x",
            "select * from X x where b > (select NUMBER from Y y where ON)",
            "select * from X x where a <= (select NUMBER from Y y)",
            "select id, a, (select y.b from Y y where ON order by y.b desc limit 1) as b, p, s, t, d from X x",
            "select x.id, x.a, z.n as b, x.p, z.s, x.t, x.d from X x, lateral (select y.s, NUMBER as n from Y y where ON group by y.s) z",
            "select count(*) as id, a, NUMBER as b, sum(p) as p, s, max(t) as t, min(d) as d from X y group by GROUPS",
            "select count(*) as id, a, rank() over (order by sum(b)) as b, max(p) as p, s, min(t) as t, max(d) as d from X y group by a, s having count(b) > 0",
            "select id, a, OVER as b, p, s, t, d from X y",
            "select id, OVER as a, OVER as b, p, s, t, d from X y",
            "select * from X y qualify row_number() over (partition by KEY order by b desc, ALL) <= 1",
            "select * from X x SET select * from Y y",
            "select 1 as id, a, a as b, 2.25 as p, s, s as t, date '2024-02-02' as d from (select a, s from X x SET select a, t from Y y) z",
            "select * from X x order by p desc nulls first, ALL limit 13 offset 2",
            "with w as (select * from X x) select x.id, y.a, x.b, y.p, x.s, y.t, x.d from w x join w y on x.id = y.b or x.b = y.b");

    private static final Map<String, List<String>> PARTS = Map.of(
            "JOIN", List.of("join", "left join", "right join", "full join"),
            "ON",
                    List.of(
                            "x.a = y.a",
                            "x.a = y.a and PAIR",
                            "y.s = x.s and y.a = x.a",
                            "x.id = y.a + 1",
                            "x.b is not distinct from y.b",
                            "y.b between x.b and x.b + 20",
                            "x.a = y.a and y.b > 50"),
            "PAIR",
                    List.of(
                            "x.b < y.b",
                            "x.t <> y.t",
                            "y.p > 10",
                            "x.p is null",
                            "y.s is null",
                            "(x.a = 1 and y.b > 0 or x.a = 2 and y.b < 99)",
                            "x.d + 10 > y.d"),
            "TEST",
                    List.of(
                            "exists (select * from Y y where ON)",
                            "not exists (select 1 from Y y where ON)",
                            "(x.a in (select y.a from Y y))",
                            "(x.a not in (select y.a from Y y where y.b > 200))",
                            "(x.s not in (select y.t from Y y where ON))",
                            "(x.s in (select y.t from Y y where ON))",
                            "(x.b > all (select y.b from Y y where ON))",
                            "(x.p <= any (select y.p from Y y where y.a = 1))",
                            "exists (select 1 from Y y where y.a = x.a and y.b > (select min(z.b) from r z where z.s = x.s))",
                            "exists (select y.s from Y y where ON group by y.s having count(*) > 1)"),
            "NUMBER",
                    List.of(
                            "count(*)",
                            "count(y.b)",
                            "sum(y.a)",
                            "max(y.b)",
                            "count(distinct y.s)",
                            "min(y.a)",
                            "count(*) filter (where y.a > 2)"),
            "GROUPS", List.of("a, s", "rollup (a, s)", "cube (s, a)", "grouping sets ((a), (s), ())", "all"),
            "OVER",
                    List.of(
                            "NUMBER over (partition by KEY)",
                            "NUMBER over (partition by KEY order by a)",
                            "NUMBER over (order by ALL rows FRAME)",
                            "NUMBER over (partition by KEY order by a DIRECTION range FRAME)",
                            "dense_rank() over (partition by KEY order by a DIRECTION)",
                            "ntile(4) over (order by ALL)",
                            "lag(b, 2, 0) over (partition by KEY order by ALL)",
                            "last_value(b) over (partition by KEY order by ALL rows FRAME)",
                            "nth_value(a, 2) over (order by ALL rows FRAME)",
                            "first_value(b ignore nulls) over (order by ALL rows FRAME)",
                            "quantile_disc(b, 0.3) over (order by ALL rows FRAME)"),
            "KEY", List.of("s", "a % 2", "s, t"),
            "FRAME",
                    List.of(
                            "between 2 preceding and current row",
                            "between 1 following and 3 following",
                            "between unbounded preceding and 1 preceding",
                            "between current row and unbounded following",
                            "between 3 preceding and 1 following"),
            "DIRECTION", List.of("asc", "desc", "nulls first", "desc nulls first"));

    private static final Pattern HOLE = Pattern.compile("\\b[A-Z]+\\b");

    String query(int depth) {
        return fill(sql.pick(FORMS), depth);
    }

    private String fill(String form, int depth) {
        return HOLE.matcher(sql.fill(form, 1).replace("'A%'", "'a%'"))
                .replaceAll(hole -> Matcher.quoteReplacement(
                        switch (hole.group()) {
                            case "X", "Y" ->
                                depth > 0 && random.nextInt(hole.group().equals("X") ? 4 : 12) < 3
                                        ? "(" + query(depth - 1) + ")"
                                        : sql.pick(List.of("l", "l", "l", "l", "r", "r", "r", "r", "e"));
                            case "ALL" -> ALL;
                            case "SET" ->
                                sql.pick(List.of("union", "intersect", "except")) + sql.pick(List.of("", " all"));
                            default -> fill(sql.pick(PARTS.get(hole.group())), depth);
                        }));
    }
}
