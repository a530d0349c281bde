"""Links, read through the user's own browser. Gatework makes no request of its own for a page."""

from gatework.sources.browser.executables import BrowserSettings, find_browser
from gatework.sources.browser.launch import log_in

__all__ = ["BrowserSettings", "find_browser", "log_in"]
