# Learns what a ride costs from its length and its rider. predict.yaml uses the model.
#   bin/weir run examples/train.yaml
#   bin/weir metadata show fare-model
name: train-fares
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

  - name: sane
    type: filter
    where: minutes >= 0

  - name: model
    type: train
    path: ${out}/fare.pmml
    dataset: fare-model
    mode: replace
    algorithm: tree
    target: fare
    features: [minutes, rider]
    nulls: skip
    threshold: 0.9

errors:
  type: write-file
  path: ${out}/untrained.jsonl
  mode: replace
