-- Names and select lists
select 1 + 1, 'a' as "B c", null, [1, 2] /* a comment */
select L.ID, a b2, b2 + 1 as b3, l.* from L where b3 > 2 order by 1
select * exclude (p, d) replace (a + 1 as a) from r
from r select id, s where a > 3
select `id` from r where (a, s) in ((1, 'a'), (2, 'zz'), (3, 'ab')) or (a, b) > (7, 50) => select id from r where (a = 1 and s = 'a') or (a = 2 and s = 'zz') or (a = 3 and s = 'ab') or a > 7 or (a = 7 and b > 50)
select * from (values (1, 'a', date '2024-01-01'), (2.5, null, '2024-02-02')) v(x, y) order by x desc
select cast(a as varchar(20)), p::numeric(9, 1), trim(both 'a' from s), substring(t from 1 for 2), b // 7 from r
select d + interval '3' month, d - interval 2 day, d + interval (a) day, d + a * interval '1 week' from r where d < date '2024-01-01' + interval '1' month
select distinct s, a % 2 from l order by s desc nulls first, 2
select distinct on (s) s, id from l order by s, b desc, id
select s, id from l order by all desc limit 5 offset 3
select id from l order by id offset 50 rows fetch first 4 rows only
select id from l limit 0
-- Grouping
select a % 3 + 1, upper(s) as u, count(*) n from l group by a % 3, u having n > 1 and min(b) < 100 order by n desc, 1, 2
select s, sum(b) as b from l group by all having b > 200
select a, s, grouping(a, s), grouping(s), count(*), median(b) from l group by cube (a, s)
select a, count(*), count(distinct s), sum(b) from e group by rollup (a)
select a, s, count(*) from r group by a, s with rollup => select a, s, count(*) from r group by rollup (a, s)
select s, a, count(*) from r group by s, grouping sets ((a), (), ())
select count(*), sum(a), string_agg(s), approx_count_distinct(s), bool_and(a > 1) from e
select 1 from l having count(*) > 3
select s, percentile_cont(0.25) within group (order by b), percentile_disc(0.4) within group (order by p desc), quantile_cont(b, 0.9) from l group by s
select a, string_agg(s, '-' order by b desc nulls first, id), string_agg(distinct t, '' order by t), array_agg(b order by id desc) from l where id is not null group by a
select a, min_by(s, id), max_by(b, id), bool_or(b > 200), bool_and(b > 0), count_if(b > 0) from l where b is not null group by a
select s, stddev_samp(b), stddev_pop(p), variance(b), var_pop(a), corr(b, p), covar_samp(a, b), covar_pop(a, b) from l group by s
select a, approx_count_distinct(s), any_value(a + 1) from l group by a => select a, count(distinct s), any_value(a + 1) from l group by a
select s, collect_list(b), collect_set(a) from r group by s => select s, coalesce(list(b order by b) filter (b is not null), []), coalesce(list(distinct a order by a) filter (a is not null), []) from r group by s
-- Joins
select * from r natural join (select a, s, id as other from l) x
select * from (select a, id from l) x full join (select a, b from r) y using (a)
select a, x.a, y.a from l x right join r y using (a)
select l.id from l left semi join r on l.a = r.a and l.b < r.b => select l.id from l semi join r on l.a = r.a and l.b < r.b
select l.id from l anti join r on l.b < r.b - 200
select l.id, r.id from l full join r on l.b between r.b and r.b + 5
select l.id, r.id from l left join r on l.a = r.a and r.b > (select avg(b) from r)
select count(*) from l cross join r, r x
select l.id, x.d from l asof left join (select distinct s, d from r) x on l.s = x.s and l.d >= x.d
select l.id, x.b from l asof join (select distinct b from r) x on x.b > l.b
select id, x from r, unnest([a, b]) as u(x)
select id, x, n from r left join unnest(string_to_array(s, 'b')) with ordinality as u(x, n) on true
select id, x from r lateral view explode(array(a, 7)) v as x => select id, unnest([a, 7]) from r
select id, unnest([a, b]), count(*) over () from r
select r.id, x.id from r left join lateral (select id from l where l.a = r.a order by b, id limit 2) x on true
-- A condition that can fail meets only the rows that it was written for.
select l.id from l join (select id from l where a <> 0) x using (id) where 12 / l.a > 2
select * from (select id, a from l where a <> 0) x where 12 / a > 2
select id, (select sum(12 / l.a) from l where l.a = r.a) from r where a <> 0
select id from r where a <> 0 and exists (select 1 from l where l.a = r.a and 12 / l.a > 2)
-- Subqueries
select id, a in (select a from e), a not in (select a from e), a = any (select a from r), b <> all (select b from r where b > 0), t >= all (select s from r where s is not null) from l
select id from l where (a, s) in (select a, s from r) => select id from l where exists (select 1 from r where r.a = l.a and r.s = l.s)
select id from l where (a, s) not in (select a, s from r) => select id from l where not exists (select 1 from r where (r.a = l.a and r.s = l.s) is not false)
select a, (select count(*) from r where r.a = l.a) + sum(b) from l group by a having sum(b) > (select min(b) from r where r.a <= l.a)
select a, (select count(*) from r where r.a = l.a) from l group by rollup (a)
select id, (select count(*) from r where r.a = l.a having count(*) < 2), (select l.a + 1) from l
select id, (select count(*) from (select b from r where r.a = l.a union select l.b) x) from l
select id, (select max(n) from (select rank() over (order by b) as n from r where r.s = l.s) x) from l
select id, (select count(*) from r full join (select * from r where r.a = l.a) x on x.s = r.t) from l
select id, (with w as (select b from r where r.a = l.a) select count(*) from w, w v where w.b < v.b) from l
select sum((select count(*) from r where r.b < l.b)) from l
select id from l where lower(s) in (select t from r) and a + 1 not in (select a from r where a > 5)
with x(k, n) as (select a, count(*) from l group by a), y as (select * from x where n > 4) select * from x where n = (select max(n) from y) or k in (select k + 1 from y)
-- Windows
select id, percent_rank() over w, cume_dist() over w, rank() over w, avg(b) over w, sum(p) over (partition by s) from l window w as (partition by s order by a)
select id, sum(b) over (order by d range between interval '6 days' preceding and current row), count(*) over (order by d desc range interval 1 month preceding) from l
select id, sum(b) over (order by a groups between 1 preceding and 1 following) from l
select id, median(b) over w, count(distinct a) over w, string_agg(s, '') over w, array_agg(a) over w, stddev(b) over w, max(t) over w from l where id is not null window w as (order by id rows between 4 preceding and 1 following)
select id, last_value(a ignore nulls) over (order by id), lag(b ignore nulls) over (order by id), lead(s) over (order by id) from l
select s, sum(b) / sum(sum(b)) over () from l group by s qualify rank() over (order by count(*) desc) <= 3
-- Sets
(select a from l order by id limit 3) union all (select p from r order by id limit 2) union select 7 order by 1
select a from l except all select a from r intersect select b % 5 from l
select s, null as n from r union all select t, a from l union all select 'x', 2.5
-- Other dialects' functions
select nvl(a, 0), if(b > 0, 'p', 'n'), s rlike '^a', datediff(d, date '2024-01-01'), year(d), last_day(d), add_months(d, a), date_add(d, 3) from r => select coalesce(a, 0), if(b > 0, 'p', 'n'), regexp_matches(s, '^a'), d - date '2024-01-01', year(d), last_day(d), (d + interval (a) month)::date, d + 3 from r
-- A subquery rejects no row that does not need it
select id, case when a <> 0 then 6 / a in (select a from l) end from r => select id, case when a <> 0 then 6 / nullif(a, 0) in (select a from l) end from r
select id, case when (select count(*) from l where a > 999) > 0 then (select 100 / count(*) from l where a > 999) else 0 end from r => select id, case when (select count(*) from l where a > 999) > 0 then (select 100 / nullif(count(*), 0) from l where a > 999) else 0 end from r
select id from r where a = 0 or exists (select 1 from l where l.a > 6 / r.a) => select id from r where a = 0 or exists (select 1 from l where l.a > 6 / nullif(r.a, 0))
select id from r where a = 0 or 6 / a in (select a from l) => select id from r where a = 0 or 6 / nullif(a, 0) in (select a from l)
select id, case a when 0 then -1 else (select max(l.a * 60 // r.a) from l) end from r => select id, case a when 0 then -1 else (select max(l.a * 60 // nullif(r.a, 0)) from l) end from r
select id, coalesce(id, (select 1 // count(*) from l where a > 999)) from r => select id, coalesce(id, (select 1 // nullif(count(*), 0) from l where a > 999)) from r
select a, case when a = 0 then 0 when (select count(*) from l where l.a < 6 / r.a) > 1 then sum((select max(id) from l)) end from r group by a => select a, case when a = 0 then 0 when (select count(*) from l where l.a < 6 / nullif(r.a, 0)) > 1 then sum((select max(id) from l)) end from r group by a
select id, a <> 0 and (select min(l.id) from l where l.a = 6 // r.a) > 3 from r => select id, a <> 0 and (select min(l.id) from l where l.a = 6 // nullif(r.a, 0)) > 3 from r
-- Constant keys, and joins that nest without brackets
select 'store' ch, grouping(ch), count(*) from r group by rollup(ch)
select 'store' ch, a, count(*), 1 from r group by cube(1, a) having count(*) > 0
select r.id, l.id, x.id from r left join l join r x on x.id = l.id on l.a = r.a
select id, a div 2, strlen(s), date('2024-1-02') from r => select id, a // 2, strlen(s), date '2024-1-02' from r
