# The launcher runs this after write.yaml, and twice, so that the second run merges into a table that exists.
name: training-table
params:
  out:

stages:
  - {name: rides, type: read-file, path: "${out}/rides.parquet"}
  - {name: some, type: filter, where: fare > 0}
  - {name: stations, type: group-by, keys: [station], aggregates: {takings: sum(fare), day: max(day)}}
  - {name: table, type: write-table, path: "${out}/table", mode: merge, keys: [station], delete-where: takings < 20, partition-by: [day]}
