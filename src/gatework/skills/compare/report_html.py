"""A comparison as one page, side by side, that needs no network and no script."""

from pathlib import Path

from gatework.text import printable

from .findings import Comparison
from .report_outline import outline


def html(comparison: Comparison) -> str:
    """Return the page. Every word from a document or a model is escaped."""
    from jinja2 import Environment, StrictUndefined

    environment = Environment(
        autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    template = Path(__file__).with_name("report.html.jinja").read_text(encoding="utf-8")
    page = environment.from_string(template)
    return printable(page.render(comparison=comparison, report=outline(comparison))) + "\n"
