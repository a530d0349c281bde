"""Holds everything that a site says against the confirmed facts."""

from .check import check_page
from .omissions import omitted
from .rules import Untrue

__all__ = ["Untrue", "check_page", "omitted"]
