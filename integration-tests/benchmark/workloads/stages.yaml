# One workload for each type of transform that the whole pipelines leave out.

dedup:
  writes: parquet
  stages:
    - {name: orders, type: read-file, path: orders5.parquet}
    - {type: dedup, keys: [o_custkey, o_orderpriority], order-by: [o_orderdate desc, o_orderkey]}
    - {type: select, fields: [o_custkey, o_orderpriority, o_orderkey, o_totalprice]}
  sql: |
    select o_custkey, o_orderpriority, o_orderkey, o_totalprice
    from (select *, row_number() over (partition by o_custkey, o_orderpriority order by o_orderdate desc, o_orderkey) as n from orders)
    where n = 1

distinct:
  writes: parquet
  stages:
    - {name: lineitem, type: read-file, path: lines5.parquet}
    - {type: select, fields: [l_suppkey, l_shipmode, l_quantity]}
    - {type: distinct}
  sql: select distinct l_suppkey, l_shipmode, l_quantity from lineitem

text-keys:
  stages:
    - {name: orders, type: read-file, path: orders5.parquet}
    - {type: group-by, keys: [o_comment], aggregates: {n: count(*), highest: max(o_totalprice), first_clerk: min(o_clerk)}}
  sql: select o_comment, count(*) as n, max(o_totalprice) as highest, min(o_clerk) as first_clerk from orders group by all

pivot:
  stages:
    - {name: lineitem, type: read-file, path: lines5.parquet}
    - {type: pivot, keys: [l_suppkey], column: l_shipmode, values: [AIR, FOB, MAIL, RAIL, SHIP, TRUCK], aggregate: sum(l_quantity)}
  sql: |
    select l_suppkey,
      sum(l_quantity) filter (where l_shipmode = 'AIR') as AIR, sum(l_quantity) filter (where l_shipmode = 'FOB') as FOB,
      sum(l_quantity) filter (where l_shipmode = 'MAIL') as MAIL, sum(l_quantity) filter (where l_shipmode = 'RAIL') as RAIL,
      sum(l_quantity) filter (where l_shipmode = 'SHIP') as SHIP, sum(l_quantity) filter (where l_shipmode = 'TRUCK') as TRUCK
    from lineitem group by all

route-union:
  writes: parquet
  stages:
    - {name: orders, type: read-file, path: orders5.parquet}
    - {name: sized, type: route, routes: {large: o_totalprice > 300000, small: o_totalprice < 100000}, discard: [other]}
    - {name: large, type: derive, from: sized.large, fields: {fee: o_totalprice * 0.01}}
    - {name: small, type: derive, from: sized.small, fields: {fee: o_totalprice * 0.03}}
    - {type: union, from: [large, small]}
    - {type: drop, fields: [o_comment]}
  sql: |
    select o_orderkey, o_custkey, o_orderstatus, o_totalprice, o_orderdate, o_orderpriority, o_clerk, o_shippriority,
      o_totalprice * case when o_totalprice > 300000 then 0.01 else 0.03 end as fee
    from orders where o_totalprice > 300000 or o_totalprice < 100000

selective-join:
  stages:
    - {name: orders, type: read-file, path: orders5.parquet}
    - {name: few, type: filter, where: o_custkey < 1000}
    - {name: lineitem, type: read-file, path: lines5.parquet}
    - {type: join, from: [lineitem, few], keys: {l_orderkey: o_orderkey}}
    - {type: select, fields: [l_orderkey, l_linenumber, l_comment, o_clerk, o_orderdate]}
  sql: select l_orderkey, l_linenumber, l_comment, o_clerk, o_orderdate from lineitem join orders on l_orderkey = o_orderkey where o_custkey < 1000

parse-json:
  stages:
    - {name: raw, type: read-file, path: raw.parquet}
    - {type: parse-json, field: json}
    - {type: group-by, keys: [request.method, user.country], aggregates: {millis: sum(response.millis)}}
  sql: |
    select json ->> '$.request.method' as method, json ->> '$.user.country' as country, sum((json ->> '$.response.millis')::bigint) as millis
    from raw group by all
  spark: |
    select get_json_object(json, '$.request.method') as method, get_json_object(json, '$.user.country') as country,
      sum(cast(get_json_object(json, '$.response.millis') as bigint)) as millis
    from raw group by all

grok:
  stages:
    - {name: raw, type: read-file, path: raw.parquet}
    - {type: grok, field: line, pattern: '%{IP:client} %{WORD:verb} %{URIPATH:path} %{INT:status:int}'}
    - {type: group-by, keys: [verb, status], aggregates: {n: count(*), clients: count(distinct client)}}
  sql: |
    select m.verb, m.status::int as status, count(*) as n, count(distinct m.client) as clients
    from (select regexp_extract(line, '([0-9.]+) (\w+) (/\S*) ([+-]?[0-9]+)', ['client', 'verb', 'path', 'status']) as m from raw) group by all
  spark: |
    select regexp_extract(line, '([0-9.]+) ([A-Z]+) (/[^ ]*) ([0-9]+)', 2) as verb, cast(regexp_extract(line, ' ([0-9]+)$', 1) as int) as status,
      count(*) as n, count(distinct regexp_extract(line, '^([0-9.]+) ', 1)) as clients
    from raw group by all

explode:
  stages:
    - {name: events, type: read-file, path: events.parquet}
    - {type: explode, field: tags}
    - {type: group-by, keys: [tags, user.country], aggregates: {n: count(*), bytes: sum(response.bytes)}}
  sql: select tag as tags, "user".country, count(*) as n, sum(response.bytes) as bytes from (select *, unnest(tags) as tag from events) group by all
  spark: select tag as tags, "user".country, count(*) as n, sum(response.bytes) as bytes from (select *, explode(tags) as tag from events) group by all
