"""A run keeps its model. Whoever has chosen another since is asked before it gets more text."""

from contextlib import suppress

from gatework.plugins.run_settings import RunSettings
from gatework.types import Phrase, Refused
from gatework.web.request_context import Visit

_ASK = Phrase(
    "This run began with {model}, which is no longer the model in Settings. "
    "Going on sends its text there. Go on?",
    "这次运行开始时用的是 {model}，而“设置”中已不是这个模型。继续会把内容发送给它。要继续吗？",
)


def ask_first(console: Visit, run: str) -> None:
    """Refuse a page's request until it comes again with the person's consent."""
    now = console.gatework.settings
    if console.decider.face != "console" or console.allows_earlier_model or not now.model:
        return
    kept = RunSettings.from_json(console.home.find_run(run).settings).model
    chosen = ""
    with suppress(Refused):
        chosen = now.model_choice().label
    if kept.served and kept.label != chosen:
        raise Refused(_ASK.fill(model=kept.label), code="earlier-model")


def ask_first_about(console: Visit, wait: str) -> None:
    if record := console.home.waits.get(wait):
        ask_first(console, record.wait.run)
