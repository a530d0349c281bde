"""Starting runs, steering them and looking at them."""
