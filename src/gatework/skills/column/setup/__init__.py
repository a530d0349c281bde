"""Looks at repositories, and proposes the settings for them. None of their code is run."""
