"""A day as people write it."""

from datetime import date

# English only: it is a word list. `strftime` would follow the system's locale.
_MONTHS = "January February March April May June July August September October November December"


def spelled_out(day: date) -> str:
    """Return it in English and in Chinese."""
    month = _MONTHS.split()[day.month - 1]
    return f"{day.day} {month} {day.year}, {day.year}年{day.month}月{day.day}日"
