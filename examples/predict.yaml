# Adds what each ride should have cost, by the model that train.yaml last wrote.
#   bin/weir run examples/train.yaml
#   bin/weir run examples/predict.yaml
#   bin/weir lineage fare-model
name: predict-fares
params:
  out: out

stages:
  - name: rides
    type: read-file
    path: examples/data/rides.csv
    schema: {started: timestamp, ended: timestamp, fare: double}

  - name: timed
    type: derive
    fields:
      minutes: date_diff('minute', started, ended)

  - name: scored
    type: pmml
    dataset: fare-model
    outputs: {expected: predicted_fare}

  - name: report
    type: write-file
    path: ${out}/fares.csv
    mode: replace

errors:
  type: write-file
  path: ${out}/unpredicted.jsonl
  mode: replace
