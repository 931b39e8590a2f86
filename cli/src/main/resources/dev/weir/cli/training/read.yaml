# The launcher runs this after write.yaml. It reads what that wrote, and uses the stages that the example does not.
name: training-read
params:
  out:

stages:
  - {name: orc, type: read-file, path: "${out}/rides.orc"}
  - {name: avro, type: read-file, path: "${out}/rides.avro"}
  - {name: gzip, type: read-file, path: "${out}/rides.jsonl.gz"}
  - {name: dated, type: derive, fields: {day: cast(day as date)}}
  - {name: days, type: select, fields: [station, day]}
  - {name: others, type: union, from: [orc, avro, days]}
  - {name: latest, type: dedup, keys: [station], order-by: [day desc]}
  - {name: stations, type: select, fields: [station]}

  - {name: parquet, type: read-file, path: "${out}/rides.parquet"}
  - {name: paid, type: filter, where: "fare between 1 and 100 and day >= date '2000-01-01' and kind in (0, 1)"}
  - {name: known, type: join, from: [paid, stations], keys: [station]}
  - name: totals
    type: group-by
    keys: [rider, day]
    aggregates: {rides: count(*), takings: sum(fare * (1 - 0.2)), usual: avg(share), first: min(started)}
  - name: running
    type: window
    keys: [rider]
    order-by: [day]
    fields: {nth: row_number(), so_far: sum(takings), before: lag(takings)}
  - {name: ranked, type: sort, by: [so_far desc]}
  - {name: best, type: limit, rows: 10}
  - {name: report, type: write-file, path: "${out}/best.csv", mode: replace}

  - {name: rides, type: read-file, path: "${out}/rides.parquet"}
  - name: asked
    type: query
    from: [rides, stations]
    sql: |
      with daily as (
        select station, day, sum(fare * (1 - 0.2)) as takings, count(distinct rider) as riders, avg(fare) as usual
        from rides
        where day < date '2100-01-01' - interval '3' month and (rider like 'm%' or kind in (0, 1)) and rider not like '%x%y%'
        group by station, day having count(*) > 0)
      select d.station, extract(year from d.day) as year, 100.0 * d.takings / d.usual as share,
        case when riders between 1 and 5 then substring('code' from 1 for 2) end as code,
        rank() over (partition by d.station order by d.takings desc) as place
      from daily d, stations s left join rides r on r.station = s.station and r.kind <> 2
      where d.station = s.station
        and d.takings >= (select min(takings) from daily)
        and d.usual <= (select 2 * max(fare) from rides where station = d.station)
        and exists (select * from rides o where o.station = d.station and o.day <> d.day - 1)
        and d.station not in (select kind from rides where kind = 3)
      union all select 0, 0, 0, '', 0
      order by share desc, station limit 10
  - {name: answer, type: write-file, path: "${out}/answer.csv", mode: replace}
