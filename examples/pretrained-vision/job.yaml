# yaml-language-server: $schema=../../docs/job.schema.json
name: pretrained-vision
data:
  path: /usr/share/datasets/fashion-mnist   # from Debian's dataset-fashion-mnist; --data names another copy
model:
  executor: pytorch
  project: src
  file: src/train.py
  requirements: requirements.txt
  base: microsoft/resnet-18
training:
  rounds: 3
  stepsPerRound: 100
  batchSize: 64
  optimizer: {type: adamw, learningRate: 0.003, keepState: true}
  schedule: cosine
