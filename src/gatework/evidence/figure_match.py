"""Whether a source's quantities back the one that a claim states."""

import math

from gatework.evidence.quantities import FRACTION_SLACK, Measure, Quantity

_CHANGES = ("percent", "points", "ratio")
_CONVERSION_SLACK = 0.02


def backs(stated: Quantity, claimed: Quantity) -> bool:
    """Tell whether `claimed` is `stated` in other words, or an honest rounding of it."""
    ours, theirs = claimed.readings, stated.readings
    # Five miles are not five kilometres, but either may be a bare "five" elsewhere.
    # 5m may be millions or metres, but is no area.
    flattened = theirs[0].kind in ("area", "volume") and ours[-1].kind == "length"
    if flattened or (_has_unit(claimed) and _has_unit(stated)):
        ours = tuple(reading for reading in ours if reading.kind != "count")
    return any(
        mine.kind == other.kind and _agrees(mine, other.value, claimed, stated)
        for mine in ours
        for other in theirs
    )


def rivals(stated: Quantity, claimed: Quantity) -> bool:
    """Tell whether the two are figures of one sort, so that one could stand in for the other."""
    mine, other = claimed.readings[0].kind, stated.readings[0].kind
    if mine in _CHANGES:
        return stated.firm and other in _CHANGES
    return stated.firm and mine == other and mine not in ("count", "time", "month", "day")


def same_sort(stated: Quantity, claimed: Quantity) -> bool:
    """Like `rivals`, but also for counts and dates, which a sentence may have of many things."""
    alike = claimed.readings[0].kind == stated.readings[0].kind
    return rivals(stated, claimed) or (
        stated.firm and alike and is_year(stated) == is_year(claimed)
    )


def _has_unit(quantity: Quantity) -> bool:
    return quantity.readings[0].kind not in ("count", "day", "month", *_CHANGES)


def _agrees(reading: Measure, actual: float, claimed: Quantity, stated: Quantity) -> bool:
    value = reading.value
    if math.isclose(value, actual, rel_tol=1e-12):
        return True
    if reading.kind in ("month", "day") or not value or is_year(claimed):
        return False
    share = actual / value
    if reading.kind == "ratio" and claimed.readings[0].kind == "percent":
        # A rise of 30% and one of 35% are close as ratios, and far apart as stated.
        share = (actual - 1) / (value - 1) if value != 1 else 0
    if claimed.bound == "exact":
        return abs(share - 1) <= claimed.slack
    if claimed.bound == "over":
        is_near = 1 <= share < 1.5
    elif claimed.bound == "under":
        is_near = 0.67 < share <= 1
    else:
        is_near = abs(share - 1) <= 0.1
    return is_near and (abs(share - 1) <= _CONVERSION_SLACK or _is_rounder(claimed, stated))


def _is_rounder(claimed: Quantity, stated: Quantity) -> bool:
    """Of 4.6%, "over 4%" is a rounding. "Over 3.9%" is another figure, though it is below."""
    ours = _precision(claimed)
    return ours < 2 or ours < _precision(stated) or claimed.slack == FRACTION_SLACK


def _precision(quantity: Quantity) -> float:
    """Count the significant digits as they were written. A last 5 is half of one."""
    counts = [reading for reading in quantity.readings if reading.kind == "count"]
    value = (counts or quantity.readings)[0].value
    digits = f"{abs(value):e}".partition("e")[0].replace(".", "").rstrip("0")
    return len(digits) - 0.5 * digits.endswith("5")


def is_year(quantity: Quantity) -> bool:
    return any(
        kind == "count" and 1800 < value < 2100 and value % 100 for kind, value in quantity.readings
    )
