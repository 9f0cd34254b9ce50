# The server settings that Assay's local cluster runs with. It works without them, as each comment says.

# At the default of 20 polls a second, every task waits up to 50 ms to be handed on.
history.transferProcessorMaxPollRPS:
  - value: 1000

# With several partitions, tasks and the few pollers have to be forwarded to meet.
matching.numTaskqueueReadPartitions:
  - value: 1
matching.numTaskqueueWritePartitions:
  - value: 1

# With the default of five, offers are not taken in the order of their prices.
matching.priorityLevels:
  - value: 60

frontend.enableServerVersionCheck:
  - value: false

# At the default of 100, the answers of many hosts fail a workflow task, and the whole run is replayed.
history.maximumBufferedEventsBatch:
  - value: 2000
