"""Benchmarks. `make bench` runs that of the library; docs/development/speed.md has the method."""
