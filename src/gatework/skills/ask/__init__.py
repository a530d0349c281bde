"""Answers a question from the library, and checks each sentence before it is shown."""
