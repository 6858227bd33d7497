"""Benchmarks. docs/benchmarks.md says how to run them, and holds their results."""
