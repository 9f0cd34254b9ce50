"""Arithmetic that gives the same bits on every machine. docs/exact-rules.md is its definition."""

# Any change to a rule's result is a new version, and the old one has to stay for the jobs that ran with it.
VERSION = 1
