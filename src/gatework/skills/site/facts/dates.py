"""Dates as resumes write them."""

import re

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_NAMED = (
    r"\b(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?|spring|summer|fall|autumn|winter)"
    r"\b\.?"
)
_YEAR = r"(?:19[5-9]|20[0-4])\d(?!\d)"
_MONTH = r"(?:1[0-2]|0?[1-9])(?!\d)"
_DATE = (
    rf"(?<![\dA-Za-z])(?:{_NAMED},? ?{_YEAR}|(?:\d\d?[/.]){{1,2}}{_YEAR}"
    rf"|{_YEAR}(?: ?年(?: ?{_MONTH} ?月(?:\d\d?日)?)?|[./-]{_MONTH}(?:[./-]\d\d?(?!\d))?)?)"
)
_NOW = r"(?:present|now|current|today|ongoing)\b|至今|现在|目前|今"
_TO = r" ?(?:[-–—~～－]+|to|until|至|到) ?"
_PERIOD = (
    rf"(?i)(?:(?:expected(?: graduation)?|graduated|since):? )?(?:{_NAMED}{_TO})?{_DATE}"
    rf"(?:{_TO}(?:{_DATE}|{_NOW}|{_MONTH}月?|\d\d\b)| ?至今|(?:, {_YEAR})+)?(?![%\dA-Za-z])"
)
ONGOING = 10**6


def find_period(text: str) -> re.Match[str] | None:
    return re.search(_PERIOD, text)


def months(period: str) -> tuple[int, int] | None:
    """Return a range's first and last month. A bare year counts as its middle."""
    found = [_month(date) for date in re.findall(_DATE, period, re.I)]
    if found and re.search(rf"{_NOW}|since", period, re.I):
        return found[0], ONGOING
    return (found[0], found[-1]) if len(found) > 1 else None


def _month(date: str) -> int:
    numbers = [int(number) for number in re.findall(r"\d+", date)]
    named = (number for number, name in enumerate(_MONTHS, 1) if name in date.lower())
    return max(numbers) * 12 + next(named, next((n for n in numbers if n <= 12), 6))
