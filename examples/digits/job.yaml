# yaml-language-server: $schema=../../docs/job.schema.json
# The job of `assay demo`: a small network on 1,797 handwritten digits.
name: digits
data:
  path: digits.csv
  label: digit
model:
  layers: [{linear: 64}, relu, {linear: 10}]
training:
  rounds: 6
  epochsPerRound: 4
  batchSize: 32
  optimizer: {type: adam, learningRate: 0.005}
  seed: 1
shards: 3
