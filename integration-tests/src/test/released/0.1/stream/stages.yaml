  - {name: once, type: dedup, keys: [id, k]}
  - {type: write-file, path: ~/rows, format: jsonl, mode: append}
  - name: sums
    type: group-by
    from: once
    keys: [k, day]
    aggregates:
      n: count(*)
      priced: count(price)
      ids: sum(id)
      total: sum(price)
      mean: avg(price)
      weight: sum(kg)
      spread: stddev(id)
      first: min(at)
      last: max(k)
      dear: count(*) filter (where price > 2)
  - {type: sort, by: k}
  - {type: write-file, path: ~/totals.csv, mode: replace}
  - {name: newest, type: dedup, from: in, keys: k, order-by: id desc, emit: changed}
  - {type: write-file, path: ~/newest, format: jsonl, mode: append}
  - {name: wide, type: pivot, from: once, keys: day, column: k, values: [a, b], aggregate: avg(id)}
  - {type: write-file, path: ~/wide.csv, mode: replace}
