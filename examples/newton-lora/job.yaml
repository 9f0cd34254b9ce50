# yaml-language-server: $schema=../../docs/job.schema.json
name: newton-lora
data:
  path: opticks             # train.jsonl and validation.jsonl
model:
  executor: huggingface
  base: distilbert/distilgpt2
  lora: {r: 8, alpha: 16, dropout: 0.05, targetModules: [c_attn]}
  maxLength: 64
training:
  rounds: 3
  stepsPerRound: 20
  batchSize: 4
  optimizer: {learningRate: 0.002}
