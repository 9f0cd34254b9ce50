# yaml-language-server: $schema=../../docs/job.schema.json
name: char-transformer
data:
  path: opticks.txt
  context: 64
model:
  executor: pytorch
  file: model.py
  arguments: {width: 64, depth: 2}
training:
  rounds: 8
  stepsPerRound: 100
  batchSize: 16
  optimizer: {type: adamw, learningRate: 0.005, clipNorm: 1}
  schedule: {type: cosine, warmupSteps: 20}
