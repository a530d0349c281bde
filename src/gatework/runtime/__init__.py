"""An opened home: its settings and record, starting runs, and driving them."""
