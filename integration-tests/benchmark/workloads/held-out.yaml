# Workloads that the engine was not tuned to. They show whether its speed is general, so profile the others and only measure these.

to-jsonl: {like: to-parquet, files: {lineitem: lineitem.parquet}, writes: jsonl}

from-gzip: {like: groups, files: {lineitem: lineitem.csv.gz}}

orc-join: {like: join, files: {lineitem: lineitem.orc, orders: orders.parquet}}

nested-from-parquet: {like: events, files: {events: events.parquet}}

pq-q5:
  like: q5
  files: {lineitem: lines5.parquet, orders: orders5.parquet}

pq-sort:
  writes: parquet
  stages:
    - {name: orders, type: read-file, path: orders5.parquet}
    - {type: sort, by: [o_clerk, o_orderdate desc, o_orderkey]}
  sql: select * from orders order by o_clerk, o_orderdate desc, o_orderkey

fill-missing:
  writes: parquet
  stages:
    - {name: orders, type: read-file, path: orders5.parquet}
    - {name: customer, type: read-file, path: customer.parquet}
    - {name: rich, type: filter, where: c_acctbal > 5000}
    - {type: join, from: [orders, rich], keys: {o_custkey: c_custkey}, kind: left}
    - {type: fill-missing, fields: {c_mktsegment: "'NONE'", c_acctbal: 0}}
    - {type: rename, fields: {c_mktsegment: segment}}
    - {type: select, fields: [o_orderkey, o_totalprice, c_name, segment, c_acctbal]}
  sql: |
    select o_orderkey, o_totalprice, c_name, coalesce(c_mktsegment, 'NONE') as segment, coalesce(c_acctbal, 0) as c_acctbal
    from orders left join (select * from customer where c_acctbal > 5000) on o_custkey = c_custkey

anti-join:
  stages:
    - {name: orders, type: read-file, path: orders5.parquet}
    - {name: lineitem, type: read-file, path: lines5.parquet}
    - {name: late, type: filter, where: l_receiptdate > l_commitdate}
    - {type: join, from: [orders, late], keys: {o_orderkey: l_orderkey}, kind: anti}
    - {type: group-by, keys: [o_orderpriority], aggregates: {n: count(*)}}
  sql: |
    select o_orderpriority, count(*) as n
    from orders anti join (select l_orderkey from lineitem where l_receiptdate > l_commitdate) on o_orderkey = l_orderkey group by all

lag:
  writes: parquet
  stages:
    - {name: orders, type: read-file, path: orders5.parquet}
    - {type: window, keys: [o_custkey], order-by: [o_orderdate, o_orderkey], fields: {change: o_totalprice - lag(o_totalprice), before: lag(o_orderpriority)}}
    - {type: select, fields: [o_orderkey, change, before]}
  sql: |
    select o_orderkey, o_totalprice - lag(o_totalprice) over w as change, lag(o_orderpriority) over w as before
    from orders window w as (partition by o_custkey order by o_orderdate, o_orderkey)

statistics:
  stages:
    - {name: orders, type: read-file, path: orders5.parquet}
    - type: group-by
      keys: [o_clerk]
      aggregates: {customers: count(distinct o_custkey), middle: median(o_orderkey), first_day: min(o_orderdate), spread: "round(stddev(o_custkey))"}
  sql: |
    select o_clerk, count(distinct o_custkey) as customers, median(o_orderkey) as middle, min(o_orderdate) as first_day, round(stddev(o_custkey)) as spread
    from orders group by all

assert:
  stages:
    - {name: orders, type: read-file, path: orders5.parquet}
    - {type: assert, rules: {unique: count(distinct o_orderkey) = count(*)}}
    - {type: group-by, from: orders, aggregates: {n: count(*)}}
  sql: select count(*) as n from orders having count(distinct o_orderkey) = count(*)

parse-csv:
  stages:
    - {name: raw, type: read-file, path: raw.parquet}
    - {type: parse-csv, field: csv, columns: [number, country, bytes]}
    - {type: group-by, keys: [country], aggregates: {bytes: sum(bytes), last: max(number)}}
  sql: |
    select split_part(csv, ',', 2) as country, sum(cast(split_part(csv, ',', 3) as bigint)) as bytes, max(cast(split_part(csv, ',', 1) as bigint)) as last
    from raw group by all

conditions:
  stages:
    - {name: lineitem, type: read-file, path: lines5.parquet}
    - {type: filter, where: "l_shipmode in ('MAIL', 'SHIP', 'AIR') or (l_discount between 0.05 and 0.07 and l_shipinstruct <> 'NONE')"}
    - type: derive
      fields:
        size: case when l_quantity < 10 then 'small' when l_quantity < 30 then 'medium' else l_returnflag end
        taxed: coalesce(nullif(l_tax, 0), l_discount) * cast(l_linenumber as long)
    - {type: group-by, keys: [size], aggregates: {taxed: sum(taxed), latest: "max(greatest(l_commitdate, l_receiptdate))"}}
  sql: |
    select case when l_quantity < 10 then 'small' when l_quantity < 30 then 'medium' else l_returnflag end as size,
      sum(coalesce(nullif(l_tax, 0), l_discount) * l_linenumber) as taxed, max(greatest(l_commitdate, l_receiptdate)) as latest
    from lineitem
    where l_shipmode in ('MAIL', 'SHIP', 'AIR') or (l_discount between 0.05 and 0.07 and l_shipinstruct <> 'NONE') group by all

hashes:
  writes: parquet
  stages:
    - {name: orders, type: read-file, path: orders.parquet}
    - {type: derive, fields: {who: "md5(concat(o_custkey, ':', o_clerk))", padded: "lpad(cast(o_orderkey as string), 10, '0')"}}
    - {type: select, fields: [who, padded]}
  sql: select md5(concat(o_custkey, ':', o_clerk)) as who, lpad(cast(o_orderkey as string), 10, '0') as padded from orders

array-functions:
  stages:
    - {name: events, type: read-file, path: events.jsonl}
    - {type: filter, where: "array_contains(tags, 'web')"}
    - {type: derive, fields: {joined: "array_to_string(tags, '+')", hour: "date_part('hour', cast(time as timestamptz))"}}
    - {type: group-by, keys: [joined, hour], aggregates: {n: count(*)}}
  sql: |
    select array_to_string(tags, '+') as joined, hour(cast(time as timestamp)) as hour, count(*) as n
    from events where array_contains(tags, 'web') group by all
  spark: |
    select array_join(tags, '+') as joined, hour(cast(time as timestamp)) as hour, count(*) as n
    from events where array_contains(tags, 'web') group by all

check:
  writes: parquet
  stages:
    - {name: orders, type: read-file, path: orders5.parquet}
    - {type: check, rules: {has_key: o_custkey is not null, positive: o_totalprice > 0, known: "o_orderstatus in ('F', 'O', 'P')"}}
    - {type: select, fields: [o_orderkey, o_custkey, o_totalprice, o_orderstatus, o_clerk]}
  sql: |
    select o_orderkey, o_custkey, o_totalprice, o_orderstatus, o_clerk from orders
    where o_custkey is not null and o_totalprice > 0 and o_orderstatus in ('F', 'O', 'P')

from-jsonl: {like: aggregate, files: {lineitem: lineitem.jsonl}}

full-join:
  stages:
    - {name: orders, type: read-file, path: orders5.parquet}
    - {name: buyers, type: derive, fields: {buyer: "case when o_orderpriority <> '5-LOW' then o_custkey end"}}
    - {name: customer, type: read-file, path: customer.parquet}
    - {type: join, from: [buyers, customer], keys: {buyer: c_custkey}, kind: full}
    - {type: group-by, keys: [c_mktsegment, o_orderstatus], aggregates: {n: count(*), total: sum(o_totalprice)}}
  sql: |
    select c_mktsegment, o_orderstatus, count(*) as n, sum(o_totalprice) as total
    from orders full join customer on (case when o_orderpriority <> '5-LOW' then o_custkey end) = c_custkey group by all

best-of-each:
  writes: parquet
  stages:
    - {name: lineitem, type: read-file, path: lineitem.parquet}
    - {type: window, keys: [l_suppkey, l_shipmode], order-by: [l_extendedprice desc], fields: {place: rank()}}
    - {type: filter, where: place <= 3}
    - {type: select, fields: [l_suppkey, l_shipmode, l_orderkey, l_extendedprice, place]}
  sql: |
    select * from (select l_suppkey, l_shipmode, l_orderkey, l_extendedprice,
      rank() over (partition by l_suppkey, l_shipmode order by l_extendedprice desc) as place from lineitem)
    where place <= 3

two-totals:
  stages:
    - {name: lineitem, type: read-file, path: lines5.parquet}
    - {type: group-by, keys: [l_partkey, l_returnflag], aggregates: {sold: sum(l_quantity), last: max(l_shipdate)}}
    - {type: group-by, keys: [last], aggregates: {parts: count(*), most: max(sold)}}
  sql: |
    select last, count(*) as parts, max(sold) as most
    from (select sum(l_quantity) as sold, max(l_shipdate) as last from lineitem group by l_partkey, l_returnflag) group by all
