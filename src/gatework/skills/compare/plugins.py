"""The plugins of the compare skill."""

from .comparer import explain
from .outputs import (
    html_file,
    list_changes,
    list_shared,
    list_unread,
    list_warnings,
    markdown_file,
    report_path,
    summarise,
)
from .rule_diff import lay_floor, read
from .verification import verify

__all__ = [
    "explain",
    "html_file",
    "lay_floor",
    "list_changes",
    "list_shared",
    "list_unread",
    "list_warnings",
    "markdown_file",
    "read",
    "report_path",
    "summarise",
    "verify",
]
