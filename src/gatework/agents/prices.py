"""What tokens cost, from the price list that ships with Pydantic AI. No request is made."""

from gatework.agents.providers import ModelChoice, endpoint

_LISTED_AS = {"moonshot": "moonshotai"}


def price(
    choice: ModelChoice, input_tokens: int, output_tokens: int, *, calls: int
) -> float | None:
    """Return US dollars, or None if the model is not listed."""
    return listed_price(listing_of(choice), input_tokens, output_tokens, calls=calls)


def listing_of(choice: ModelChoice) -> str:
    """Return `provider:name` as the price list would have it, or nothing if no one sells it."""
    if choice.offline or not (place := endpoint(choice, {})).provider.hosted:
        return ""
    return f"{_LISTED_AS.get(place.provider.name, place.provider.name)}:{place.name}"


def listed_price(
    listing: str, input_tokens: int, output_tokens: int, *, calls: int
) -> float | None:
    if not listing:
        return None
    from genai_prices import Usage, calc_price

    # Priced call by call, since some providers charge more for one very long prompt.
    calls = max(1, calls)
    usage = Usage(input_tokens=input_tokens // calls, output_tokens=output_tokens // calls)
    provider, _, name = listing.partition(":")
    try:
        return float(calc_price(usage, name, provider_id=provider).total_price) * calls
    except LookupError:
        return None
