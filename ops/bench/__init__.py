"""Benchmarks. Each runs its peer in the same run, and gives ratios."""
