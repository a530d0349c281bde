"""Holds everything that a site says against the confirmed facts."""

from .check import check_page
from .rules import Untrue

__all__ = ["Untrue", "check_page"]
