# Totals what landing.yaml has loaded, as a workbook. It fails if the sales have shrunk since its last good run.
#   bin/weir run examples/mart.yaml
# To have a server run it after each load:
#   bin/weir deploy examples/mart.yaml
#   bin/weir schedule set mart --dataset sales
name: mart
params:
  out: out

stages:
  - name: sales
    type: read-dataset
    dataset: sales

  - name: gate
    type: assert
    mark: ${out}/mart.mark
    rules:
      growing: count(*) >= previous(count(*))

  - name: totals
    type: query
    from: sales
    sql: select day, count(*) as sales, sum(amount) as amount from sales group by day order by day

  - name: report
    type: write-file
    path: ${out}/sales.xlsx
    sheet: Sales by day
    mode: replace
