"""Opens a page from files in memory, photographs it, and says what is wrong with it."""

from gatework.sources.browser.page_check.screenshots import look_at

__all__ = ["look_at"]
