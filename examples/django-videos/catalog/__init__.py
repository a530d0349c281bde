"""Channels and their videos."""
