"""Orders stories by rule: how many sources tell them, how new they are, what the user liked."""

from collections import Counter
from collections.abc import Mapping, Sequence
from datetime import date
from typing import Any

from gatework.text import content_words

from .values import Story


def interests(topics: Sequence[Any], evaluations: Sequence[Any]) -> dict[str, float]:
    """Weigh the words of titles: up for picks and high scores, down for low ones."""
    rated = [(f"{one['topic']} {one.get('title') or ''}", 1.0) for one in topics]
    # Scores by rule say nothing of taste: they would feed the rules their own order.
    rated += [
        (score["title"], (score["score"] - 3) / 2)
        for evaluation in evaluations
        for score in evaluation["scores"]
        if score["picked"] or not evaluation["by_rules"]
    ]
    rated += [(title, 1.0) for evaluation in evaluations for title in evaluation["picks"]]
    weights: dict[str, float] = {}
    for title, weight in rated:
        for term in set(content_words(title)):
            weights[term] = max(-1, min(1, weights.get(term, 0) + weight))
    return weights


def ranked(stories: Sequence[Story], day: date, liked: Mapping[str, float]) -> list[Story]:
    """Each further story from one source counts for less, so that a busy feed leaves room."""
    scored = sorted(((_worth(one, day, liked), one) for one in stories), key=lambda one: -one[0])
    taken: Counter[str] = Counter()
    spread = []
    for worth, story in scored:
        spread.append((worth - 0.25 * taken[story.source], story))
        taken[story.source] += 1
    return [story for _, story in sorted(spread, key=lambda one: -one[0])]


def _worth(story: Story, day: date, liked: Mapping[str, float]) -> float:
    document = story.document
    sources = len({story.source, *(one.source for one in story.also)})
    try:
        age = max(0, (day - date.fromisoformat(document.date[:10])).days)
    except ValueError:
        age = 2
    title = set(content_words(document.title))
    opening = set(content_words(document.text[:400])) - title
    taste = sum(liked.get(term, 0) for term in sorted(title))
    taste += sum(liked.get(term, 0) for term in sorted(opening)) / 4
    substance = min(1, len(document.text.encode(errors="replace")) / 400)
    return 2 * min(sources - 1, 3) + 2 / (1 + age / 2) + max(-2, min(2, taste)) + substance
