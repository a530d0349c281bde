"""What every start follows: load, key, collect, infer, gate, dispatch, result."""
