# yaml-language-server: $schema=../../docs/job.schema.json
name: linear
data:
  path: ../digits/digits.csv
  label: digit
model:
  executor: linear
training:
  rounds: 5
  batchSize: 32
