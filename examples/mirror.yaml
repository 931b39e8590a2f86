# Keeps an Iceberg table in step with a database. Each run merges the rides that are new or have changed since the last one.
#   bin/weir run examples/shop.yaml --at 2024-06-03 && bin/weir run examples/mirror.yaml
#   bin/weir run examples/shop.yaml --at 2024-06-04 && bin/weir run examples/mirror.yaml
#   bin/weir table history out/lake/mirror
name: mirror
params:
  out: out

stages:
  # In a database whose rows change, `incremental` names the column that holds the time of the last change.
  - name: changed_rides
    type: read-jdbc
    url: jdbc:sqlite:${out}/shop.db
    table: rides
    incremental: started
    mark: ${out}/lake/mirror.mark

  # A query cannot see a row that has been deleted, so this treats a ride with no fare as a cancelled one.
  - name: mirror
    type: write-table
    path: ${out}/lake/mirror
    dataset: ride_mirror
    mode: merge
    keys: [ride]
    order-by: [started desc]
    delete-where: fare is null
    partition-by: [day(started)]
