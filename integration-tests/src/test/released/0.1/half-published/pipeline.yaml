name: half
stages:
  - {name: in, type: read-file, path: @ROOT@/work/in.csv}
  - {name: a, type: write-file, from: in, path: @ROOT@/work/a, format: csv, mode: append}
  - {name: b, type: write-file, from: in, path: @ROOT@/work/b.csv, mode: replace}
  - {name: log, type: write-log, from: in}
