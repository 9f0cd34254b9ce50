# yaml-language-server: $schema=../../docs/job.schema.json
# Three species of penguin, from a table with text columns and missing values. All but the model is left at its default.
data:
  path: penguins.csv
  label: species
model:
  layers: [{linear: 16}, relu, {linear: 3}]
