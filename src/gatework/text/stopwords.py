"""Words too common to say what a text is about."""

from gatework.text.words import words

# English only: it is a word list.
_ENGLISH = """
a about above after again against all also am an and any are aren as at be because been before
being below between both but by can could couldn did didn do does doesn doing don down during each
even ever every few for from further get gets go going got had has have having he her here hers him
his how however i if in into is isn it its itself just know let like ll lot made make many may me
might more most much must my need no nor not now of off on once one only or other our out over own
re really said same say says see she should since so some still such than that the their them then
there these they thing things think this those through to told too two under until up us use used
using ve very want was wasn way we well were what when where whether which while who whom why will
with within without won would yet you your
"""
_CHINESE = """
一个 一些 一种 一下 一样 一直 一定 可以 可能 能够 需要 进行 通过 以及 或者 如果 因为 所以 因此 但是
而且 并且 然后 虽然 不过 对于 关于 由于 其中 其他 没有 不是 就是 还是 也是 都是 只是 已经 正在 目前
现在 时候 自己 什么 怎么 如何 非常 比较 很多 表示 认为 记者 相关 方面 同时 之后 之前 以上 以下 不会
"""
STOP_WORDS = frozenset((_ENGLISH + _CHINESE).split())
# A pair of characters that holds one of these nearly always straddles two words.
_PARTICLES = frozenset("的了是在和与及或也都就这那我你他她它们吗呢吧啊着把被")


def content_words(text: str) -> list[str]:
    """Return the words of `text` that name its subject, English plurals made singular."""
    return [
        word[:-1] if len(word) > 3 and word.endswith("s") and not word.endswith("ss") else word
        for word in words(text)
        if len(word) > 1
        and word not in STOP_WORDS
        and not word.isdigit()
        and _PARTICLES.isdisjoint(word)
    ]
