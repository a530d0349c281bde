"""Looking at sources without starting a run."""

import asyncio
from dataclasses import dataclass
from pathlib import Path

from gatework.agents import price
from gatework.api.runs.control import Base
from gatework.sources import Collection, Selection, collect
from gatework.sources.browser import log_in
from gatework.sources.media_types import is_link
from gatework.text import estimate_tokens
from gatework.types import Extraction, Refused

_SAMPLE = 24
_LINK_TOKENS = 3000
# Each of the three agents reads its card and the source; together they write about this much.
_CALLS, _CARD_TOKENS, _OUTPUT_TOKENS = 3, 900, 900


@dataclass(frozen=True)
class Estimate:
    """Roughly what notes would cost with nothing cached. `dollars` is None at an unknown price."""

    sources: int
    calls: int
    input_tokens: int
    output_tokens: int
    dollars: float | None


class Intake(Base):
    async def sources(
        self, *locations: str | Path, selection: Selection | None = None
    ) -> Collection:
        """List what would be read, opening lists but no page."""
        return await asyncio.to_thread(
            collect,
            [*map(str, locations)],
            exclude=[self.settings.home, Path(self.settings.vault or "notes")],
            selection=selection or Selection(),
            media_rules=self.settings.media,
        )

    async def extract(self, source: str | Path) -> Extraction:
        """Return one source's text, or why it has none. A list is read as the text that it is."""
        found = await self.sources(source, selection=Selection(read_as="article"))
        if len(found.sources) > 1:
            raise Refused(f"{source} holds {len(found.sources)} sources. Name one of them.")
        if not found.sources:
            return found.skipped[0]
        # The user named this address, so it may be one of their own network.
        return await self._runner.services.reader.read(found.sources[0], allow_private=True)

    async def estimate(self, collection: Collection) -> Estimate:
        """Read a sample of the files, and assume a usual length for each link."""
        count = len(collection.sources)
        local = [one for one in collection.sources if one.content or not is_link(one.location)]
        sample = local[:: max(1, len(local) // _SAMPLE)]
        read = await asyncio.gather(*map(self._runner.services.reader.read, sample))
        sampled = sum(estimate_tokens(one.document.text) for one in read if one.document)
        text = sampled * len(local) // max(1, len(sample)) + (count - len(local)) * _LINK_TOKENS
        tokens = _CALLS * (text + count * _CARD_TOKENS), count * _OUTPUT_TOKENS
        dollars = price(self.settings.model_choice(), *tokens, calls=_CALLS * count)
        return Estimate(count, _CALLS * count, *tokens, dollars)

    async def log_in(self, url: str = "") -> None:
        """Open Gatework's own browser profile, and return when the user closes the window."""
        await log_in(self.settings.browser_settings(), url)
