"""Working inside the user's own agent or chat window."""

# The size of one text for a chat window, unless the user names another.
TEXT_TOKENS = 20_000
