"""A verifier that passes some claims with a doubt, and a judge that can be switched off."""

from dataclasses import replace

from gatework import evidence

DOUBT = "The source says *about* that, not <b>exactly</b>."


def doubt(monkeypatch, *words):
    """In this process, a claim has the doubt if and only if it holds one of `words`."""
    verify = evidence.verify

    async def doubting(*arguments, **options):
        return [
            replace(one, doubts=(DOUBT,) * any(word in one.claim for word in words))
            for one in await verify(*arguments, **options)
        ]

    monkeypatch.setattr(evidence, "verify", doubting)


class Flaky:
    """Wraps a chat server's script. The judge answers in prose where it sees `fails_on`."""

    def __init__(self, respond, fails_on=None):
        self.respond = respond
        self.fails_on = fails_on

    def __call__(self, request):
        judged = "claims" in request.fields or "verdicts" in str(request.schema)
        if judged and self.fails_on is not None and self.fails_on in request.user:
            return "They all look fine to me."
        return self.respond(request)
