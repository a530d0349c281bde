"""The code that lands each kind of change: one file for each, and `built_in.py` lists them."""
