"""Benchmarks: each figure in the docs comes from one of them."""
