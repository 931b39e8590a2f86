# Loads each file of a landing folder once, however late it comes. A row that it cannot load can be mended and replayed.
#   mkdir -p out/landing && cp examples/data/sales/north.csv out/landing
#   bin/weir run examples/landing.yaml
#   cp examples/data/sales/late.csv out/landing
#   bin/weir run examples/landing.yaml
#   sed 's/"twelve"/"12"/' out/sales-rejects/part-* > out/mended.jsonl
#   bin/weir run examples/landing.yaml --replay out/mended.jsonl
#   bin/weir run examples/mart.yaml
name: landing
params:
  out: out

stages:
  - name: files
    type: read-file
    path: ${out}/landing
    mark: ${out}/landing.mark
    file-field: file
    schema: {day: date, shop: string, amount: string}

  - name: typed
    type: derive
    fields:
      amount: cast(amount as decimal(9,2))

  - name: gate
    type: assert
    rules:
      positive: count_if(amount <= 0) = 0

  - name: sales
    type: write-file
    from: typed
    path: ${out}/sales
    format: parquet
    mode: append
    dataset: sales

errors:
  type: write-file
  path: ${out}/sales-rejects
  format: jsonl
  mode: append
