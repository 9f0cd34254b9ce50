# yaml-language-server: $schema=../../docs/job.schema.json
# A job that pays its hosts, and so waits for a deposit. The price is high because the model is tiny.
name: paid-digits
data:
  path: digits.csv
  label: digit
model:
  layers: [{linear: 64}, relu, {linear: 10}]
training:
  rounds: 3
pay: {creditsPerTflop: 1000000}
