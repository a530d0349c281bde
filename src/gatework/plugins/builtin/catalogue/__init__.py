"""The `catalogue.*` plugins, with which a workflow writes another."""
