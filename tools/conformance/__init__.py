"""Google's conformance suite, run against our public functions. `make conformance` starts it."""
