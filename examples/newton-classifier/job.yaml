# yaml-language-server: $schema=../../docs/job.schema.json
name: newton-classifier
data:
  path: sentences.csv
  label: part
model:
  executor: huggingface
  base: distilbert/distilbert-base-uncased
  task: textClassification
  lora: {r: 8, targetModules: [q_lin, v_lin]}
  maxLength: 64
training:
  rounds: 3
  stepsPerRound: 20
  batchSize: 8
  optimizer: {learningRate: 0.001}
