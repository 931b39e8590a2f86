# One workload for each family of functions.

text-functions:
  writes: parquet
  stages:
    - {name: orders, type: read-file, path: orders5.parquet}
    - {type: filter, where: "o_comment not like '%special%requests%'"}
    - type: derive
      fields:
        clerk: split_part(o_clerk, '#', 2)
        label: upper(substring(o_comment, 1, 12)) || '-' || lower(o_orderstatus)
        letters: length(replace(trim(o_comment), ' ', ''))
    - {type: select, fields: [o_orderkey, clerk, label, letters]}
  sql: |
    select o_orderkey, split_part(o_clerk, '#', 2) as clerk, upper(substring(o_comment, 1, 12)) || '-' || lower(o_orderstatus) as label,
      length(replace(trim(o_comment), ' ', '')) as letters
    from orders where o_comment not like '%special%requests%'

patterns:
  stages:
    - {name: lineitem, type: read-file, path: lineitem.parquet}
    - {type: filter, where: "regexp_like(l_comment, 'fur|sly|blithe')"}
    - {type: derive, fields: {word: "regexp_extract(l_comment, '([a-z]+)ly', 1)"}}
    - {type: filter, where: "word <> ''"}
    - {type: group-by, keys: [word], aggregates: {n: count(*)}}
  sql: |
    select word, count(*) as n
    from (select regexp_extract(l_comment, '([a-z]+)ly', 1) as word from lineitem where regexp_extract(l_comment, '(fur|sly|blithe)', 1) <> '')
    where word <> '' group by all

number-functions:
  stages:
    - {name: lineitem, type: read-file, path: lines5.parquet}
    - type: derive
      fields:
        band: floor(sqrt(l_partkey))
        net: round(l_extendedprice * (1 - l_discount), 1)
        gap: abs(l_suppkey - mod(l_partkey, 10000))
    - {type: group-by, keys: [band], aggregates: {net: sum(net), gap: max(gap)}}
  sql: |
    select floor(sqrt(l_partkey)) as band, sum(round(l_extendedprice * (1 - l_discount), 1)) as net, max(abs(l_suppkey - mod(l_partkey, 10000))) as gap
    from lineitem group by all

time-functions:
  stages:
    - {name: lineitem, type: read-file, path: lines5.parquet}
    - type: derive
      fields:
        month: to_char(l_shipdate, 'YYYY-MM')
        due: date_part('year', l_commitdate)
        late: date_diff('day', l_commitdate, l_receiptdate)
    - {type: group-by, keys: [month, due], aggregates: {late: sum(late), n: count(*)}}
  sql: |
    select strftime(l_shipdate, '%Y-%m') as month, year(l_commitdate) as due, sum(date_diff('day', l_commitdate, l_receiptdate)) as late, count(*) as n
    from lineitem group by all
  spark: |
    select date_format(l_shipdate, 'yyyy-MM') as month, year(l_commitdate) as due, sum(datediff(l_receiptdate, l_commitdate)) as late, count(*) as n
    from lineitem group by all

quotients:
  writes: parquet
  stages:
    - {name: lineitem, type: read-file, path: lines5.parquet}
    - {type: derive, fields: {days: "floor(l_partkey / 7)", share: "round(l_quantity / 17, 3)"}}
    - {type: select, fields: [l_orderkey, days, share]}
  sql: select l_orderkey, floor(l_partkey / 7) as days, round(l_quantity / 17, 3) as share from lineitem
