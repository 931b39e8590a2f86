# One SQL query: each district's takings by day, with its share of that day and a moving average.
#
#   bin/weir run examples/week.yaml
params:
  out: out
stages:
  - name: rides
    type: read-file
    path: examples/data/rides.csv
    schema: {fare: "decimal(6,2)"}
  - name: stations
    type: read-file
    path: examples/data/stations.jsonl
  - name: by_day
    type: query
    from: [rides, stations]
    sql: |
      with days as (
        select s.place.district, cast(r.started as date) as day, sum(r.fare) as takings
        from rides r join stations s on r.station = s.id
        group by all
      )
      select district, day, takings,
             round(100 * takings / sum(takings) over (partition by day), 1) as percent_of_day,
             round(avg(takings) over (partition by district order by day
                                      range between interval '2' day preceding and current row), 2) as three_days
      from days
      order by district, day
  - name: report
    type: write-file
    path: ${out}/week.csv
    mode: replace
errors:
  type: write-file
  path: ${out}/week-rejects.jsonl
  mode: replace
