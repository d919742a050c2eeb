"""Benchmarks. `make bench` runs the one of the library; docs/speed.md has the method."""
