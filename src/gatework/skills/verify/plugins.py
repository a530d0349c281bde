"""The plugins of the verify skill."""

from .batch import bundle, check_bundle, list_rows, summarise_rows
from .inputs import claims, gather, give_subjects, others
from .report import (
    list_gaps,
    list_notices,
    list_readings,
    list_unread,
    list_verdicts,
    page_path,
    summarise,
    verification_file,
)
from .report_html import html_file

__all__ = [
    "bundle",
    "check_bundle",
    "claims",
    "gather",
    "give_subjects",
    "html_file",
    "list_gaps",
    "list_notices",
    "list_readings",
    "list_rows",
    "list_unread",
    "list_verdicts",
    "others",
    "page_path",
    "summarise",
    "summarise_rows",
    "verification_file",
]
