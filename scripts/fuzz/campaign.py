"""One target, tried in one way, in a process of its own."""

import os
import signal
import sys
import time
import traceback
from pathlib import Path
from random import Random
from typing import Any

from fuzz import mutations, seeds
from fuzz.targets import TARGETS, Target

_REPEAT_CHARS = (1000, 4000, 16_000)
# Four times the input may take this many times as long. A square would take sixteen.
_GROWTH = 9
_SLOW_SECONDS, _HANG_SECONDS = 0.2, 3


class Overdue(BaseException):
    """No parser's `except Exception` catches it."""


class Campaign:
    def __init__(self, name: str, out: Path) -> None:
        self.name, self.out, self.target = name, out, TARGETS[name]
        self.places: set[str] = set()
        self.executions, self.began = 0, time.process_time()

    def attempt(self, data: bytes, limit_seconds: float) -> tuple[float, BaseException | None]:
        self.executions += 1
        began, fault = time.process_time(), None
        try:
            signal.setitimer(signal.ITIMER_PROF, limit_seconds)
            self.target.run(data)
            signal.setitimer(signal.ITIMER_PROF, 0)
        except (Exception, Overdue) as error:
            signal.setitimer(signal.ITIMER_PROF, 0)
            fault = error
        return time.process_time() - began, fault

    def keep(self, data: bytes, fault: BaseException, about: str = "") -> None:
        """Keep the first input that fails at each line."""
        frames = traceback.extract_tb(fault.__traceback__)
        ours = [one for one in frames if f"{os.sep}gatework{os.sep}" in one.filename]
        frame = (ours or [one for one in frames if one.filename != __file__] or frames)[-1]
        place = f"{type(fault).__name__}-{Path(frame.filename).stem}-{frame.lineno}"
        if place not in self.places:
            self.places.add(place)
            file = self.out / f"{self.name}-{place}"
            file.write_bytes(data)
            print(f"{file}: {about}{str(fault)[:150]}", flush=True)

    def end(self, way: str) -> None:
        seconds = time.process_time() - self.began
        counts = f"{self.executions:,} executions, {seconds:.0f} CPU s, {len(self.places)} findings"
        print(f"{self.name}, {way}: {counts}", flush=True)
        # libFuzzer can be told to stop only by the wall clock.
        os._exit(int(bool(self.places)))


def repeats(campaign: Campaign) -> None:
    for frame in campaign.target.frames:
        # The first call pays for imports.
        campaign.attempt(frame.encode(), 60)
        for sign in mutations.SIGNS:
            allowed = float(_HANG_SECONDS)
            for size in _REPEAT_CHARS:
                data = frame.replace("…", sign * (size // len(sign))).encode()
                seconds, fault = campaign.attempt(data, allowed)
                if isinstance(fault, Overdue):
                    # One slow call may have compiled a pattern, or collected garbage.
                    seconds, fault = campaign.attempt(data, allowed)
                if fault:
                    campaign.keep(data, fault, f"{size} of {sign!r} in {frame[-40:]!r} ")
                # What is slow but in proportion has shown that by now.
                if fault or (seconds > _SLOW_SECONDS / 4 and size > _REPEAT_CHARS[0]):
                    break
                allowed = max(_SLOW_SECONDS, _GROWTH * seconds)
    campaign.end("repeats")


def fuzz(campaign: Campaign, seconds: int) -> None:
    import atheris

    target = campaign.target
    starts = _seeds(target, campaign.out)
    corpus = campaign.out / "corpus" / campaign.name
    corpus.mkdir(parents=True, exist_ok=True)
    for number, seed in enumerate(starts):
        (corpus / f"seed-{number}").write_bytes(seed)
    with atheris.instrument_imports(include=["gatework"]):
        for seed in starts[:: len(starts) // 20 + 1]:
            campaign.attempt(seed, 60)

        def mutate(data: bytes, most: int, seed: int) -> bytes:
            random, data = Random(seed), bytes(data)
            for _ in range(random.choice([1, 1, 2, 4])):
                if target.is_binary and data:
                    data = mutations.overwritten(data, random)
                elif random.random() < 0.15:
                    data = atheris.Mutate(data, most)
                else:
                    data = mutations.mutated(data, starts, random)[:most]
            return data

        def once(data: bytes) -> None:
            modules = len(sys.modules)
            fault = campaign.attempt(data, _HANG_SECONDS)[1]
            # Counting coverage makes a late import slow.
            if fault and not (isinstance(fault, Overdue) and len(sys.modules) > modules):
                campaign.keep(data, fault)
            if time.process_time() - campaign.began > seconds:
                campaign.end("mutations")

        most = max(8000, *map(len, starts))
        flags = [f"-max_len={most}", "-verbosity=0", f"-artifact_prefix={corpus}-"]
        atheris.Setup([sys.argv[0], str(corpus), *flags], once, custom_mutator=mutate)
        campaign.executions, campaign.began = 0, time.process_time()
        atheris.Fuzz()


def _seeds(target: Target, out: Path) -> list[bytes]:
    found = [*seeds.strings(*target.seed_files), *(frame.encode() for frame in target.frames)]
    if target.built:
        found += map(target.built, seeds.built(out))
    return [seed for seed in dict.fromkeys(found) if 0 < len(seed) <= seeds.MOST_BYTES]


def _interrupt(*_: Any) -> None:
    raise Overdue("takes too long")


if __name__ == "__main__":
    name, way, seconds, out = sys.argv[1:]
    Path(out).mkdir(parents=True, exist_ok=True)
    # As without the media extra: one page of OCR takes as long as a thousand other inputs.
    sys.modules["rapidocr"] = None
    signal.signal(signal.SIGPROF, _interrupt)
    if way == "repeats":
        repeats(Campaign(name, Path(out)))
    else:
        fuzz(Campaign(name, Path(out)), int(seconds))
