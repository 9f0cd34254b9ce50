# yaml-language-server: $schema=../../docs/job.schema.json
name: fashion-resnet
data:
  path: /usr/share/datasets/fashion-mnist   # from Debian's dataset-fashion-mnist; --data names another copy
model:
  executor: pytorch
  file: model.py
training:
  rounds: 5
  batchSize: 64
  optimizer: {type: adamw, learningRate: 0.003}
  schedule: cosine
