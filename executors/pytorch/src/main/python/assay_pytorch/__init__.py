"""The child process of Assay's pytorch executor. The protocol is in docs/executors.md."""
