# Reading and writing each format. DuckDB has no ORC or Avro, and Spark no Avro, so there they use the same records in Parquet.

from-orc: {like: aggregate, files: {lineitem: lineitem.orc}}

from-avro: {like: aggregate, files: {lineitem: lineitem.avro}}

to-csv: {like: to-parquet, files: {lineitem: lineitem.parquet}, writes: csv}

to-orc: {like: to-parquet, files: {lineitem: lineitem.parquet}, writes: orc}

to-avro: {like: to-parquet, files: {lineitem: lineitem.parquet}, writes: avro}

nested-to-parquet:
  writes: parquet
  stages:
    - {name: events, type: read-file, path: events.jsonl}
  sql: select * from events
