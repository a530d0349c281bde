"""Working inside the user's own agent or chat window."""
