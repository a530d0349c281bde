"""The index of the user's notes and their sources. It is derived, so it may be deleted."""
