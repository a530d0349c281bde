"""What waits for a person, and their decisions and answers."""
