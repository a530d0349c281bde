"""A fuzzer for the parsers. `python scripts/fuzz --help` says how to run it."""
