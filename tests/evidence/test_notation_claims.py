"""Claims and quotes against text with exponents, marks, formulas and struck words."""

from itertools import permutations

import pytest

from gatework.evidence import Judgement, locate, verify
from gatework.types import Claim, Document

pytestmark = pytest.mark.anyio


async def agreeable(claims, source, questions):
    return [Judgement(claim.id, "supported") for claim in claims]


async def check(claim, source, quote="", **layers):
    [verdict] = await verify([Claim(claim, quote)], [Document("a", source)], **layers)
    return verdict


async def passes(claim, source, quote="", judge=agreeable):
    return (await check(claim, source, quote, judge=judge)).verdict == "supported"


async def lacks_a_figure(claim, source):
    verdict = await check(claim, source, judge=agreeable)
    return verdict.verdict != "supported" or "does not give the figure" in "".join(verdict.doubts)


def cut(quote, text):
    span = locate(quote, text)
    return span and text[span[0] : span[1]]


def held(figure):
    return f"The tank held {figure} in the spring."


@pytest.mark.parametrize(
    "forms",
    [
        ("10⁶", "10^6", "10^{6}", "$10^{6}$", "1e6", "1,000,000", "one million", "100万"),
        ("3×10⁸", "3 x 10^8", r"$3\times10^{8}$", r"3$\times$10⁸", "3E+8", "300 million"),
        ("10⁻³", "10^-3", "10^{−3}", "10^(-3)", "1e-3", "0.001"),
        ("2¹⁰", "2^10", "1024"),
        ("2^{k/2}", "$2^{k / 2}$", "2^(k/2)"),
        ("50 m²", "50 m2", "50m^2", "50 square metres", "50平方米", r"$50\,\mathrm{m}^2$"),
        ("5 cm³", "5 cm3", "5 ml"),
        ("5 µg", "5 μg", "5 micrograms", "0.005 mg", r"5 $\mu$g"),
        ("2‑6 hours", "2 to 6 hours", "2–6 hours"),
        ("3–5 × 10⁸", "300 to 500 million"),
        ("16G", "16 GB"),
    ],
)
async def test_one_figure_backs_itself_in_any_spelling(forms):
    for ours, theirs in permutations(forms, 2):
        assert await passes(held(ours), held(theirs)), (ours, theirs)


@pytest.mark.parametrize(
    ("figure", "others"),
    [
        ("10⁶", ["106", "10", "6", "10⁵", "10⁻⁶"]),
        ("$10^{6}$", ["106", "10", "6"]),
        ("3×10⁸", ["3", "10⁸", "3×108"]),
        ("10⁻³", ["10³", "-3", "10-3"]),
        ("2¹⁰", ["210", "2"]),
        ("2^{k}", ["2", "2^{n}"]),
        ("10⁴⁰⁰", ["10⁵⁰⁰", "10"]),
        ("50 m²", ["50 m³", "50 m", "50m", "50 km²", "2"]),
        ("5 µg", ["5 g", "5 mg"]),
        ("2‑6 hours", ["26 hours"]),
        ("x²", ["x", "x³", "x₂"]),
        ("(a+b)²", ["(a+b)", "(a+b)³"]),
        ("speed²", ["speed³"]),
        ("CO₂", ["CO"]),
        ("$a+b$", ["$a-b$"]),
        ("values in [0, 1]", ["values in [0, 2]", "values in"]),
        ("lists [1, 2, 3]", ["lists [1, 2, 4]"]),
        ("argv[1]", ["argv[2]"]),
    ],
)
async def test_another_figure_is_neither_quoted_nor_supported(figure, others):
    for other in others:
        assert locate(held(other), held(figure)) is None, other
        if other != "values in":
            assert await lacks_a_figure(held(other), held(figure)), other


@pytest.mark.parametrize(
    ("quote", "text"),
    [
        ("held 10", "held 10⁶"),
        ("6 cells", "10^{6} cells"),
        ("held 3", r"held $3\times10^{8}$"),
        ("10⁸ cells", "3 × 10⁸ cells"),
        ("5 m", "5 m²"),
        ("5米", "5米²"),
        ("of CO", "of CO₂"),
        ("g a day", "5 µg a day"),
    ],
)
def test_no_quote_takes_part_of_a_figure(quote, text):
    assert locate(quote, text) is None


@pytest.mark.parametrize(
    ("quote", "text"),
    [
        ("CO2 and H2O in 5 m^2", "CO₂ and H₂O in 5 m²"),
        ("Vmax is 10⁶", "V_{max} is 10^{6}"),
        ("so E = mc² and α ≤ 5", r"so $E=mc^{2}$ and $\alpha \leq 5$"),
        ("5 μg of Ca2+ daily", "5 µg of Ca²⁺ daily"),
    ],
)
def test_a_quote_may_be_typed_without_the_notation(quote, text):
    assert cut(quote, text) == text


@pytest.mark.parametrize("mark", ["[3]", "[1,2]", "[a]", "[note 1]", "[注 1]", "[*]", "³", "¹²"])
@pytest.mark.parametrize(
    "form", ["Fares{} rose 5%{} in 2020{}, they said.{}", "票价{}在2020{}年上涨5%{}。{}"]
)
async def test_a_quote_may_keep_or_drop_any_of_its_marks(form, mark):
    source = f"Well. {form.format(*[mark] * 4)} Then use fell."

    for kept in range(16):
        quote = form.format(*(mark * (kept >> place & 1) for place in range(4)))
        verdict = await check(quote, source, quote)
        assert (verdict.verdict, verdict.score) == ("supported", 0.99), quote
        assert verdict.quote == form.format(*[mark] * 3, mark * (kept >> 3))


@pytest.mark.parametrize("mark", ["[12]", "¹²", " [12,14]"])
async def test_a_mark_neither_backs_a_figure_nor_needs_backing(mark):
    assert await lacks_a_figure("Fares rose on 12 routes.", f"Fares rose on some routes{mark}.")
    assert not await lacks_a_figure(f"Fares went up{mark}.", "Fares rose.")
    assert await passes(f"Fares rose.{mark}", "Fares rose.[7]", judge=None)


async def test_a_mark_hides_neither_a_denial_nor_a_question():
    assert not await passes("Staff left.", "It is not³ true[1,2] that staff left.", "staff left")
    assert not await passes("Fares rose.", "Fares rose?[3] Nobody knows.", judge=None)


FIRM = "Dogs are not allowed. The firm is ~~not~~ liable. A pass costs ~~$90~~ $60."
公司 = "宠物不得上船。公司~~不~~承担责任。~~儿童可以免费乘船。~~月票为~~90~~60元。"


@pytest.mark.parametrize(
    ("claim", "source"),
    [
        ("The firm is not liable.", FIRM),
        ("is not liable", FIRM),
        ("The firm isn't liable.", FIRM),
        ("The company is not liable.", FIRM),
        ("A pass costs $90.", FIRM),
        ("The price is 90 dollars.", FIRM),
        ("The firm is not liable.", "The firm is ~~not~~ liable, but it will not pay."),
        ("Children ride free.", "~~Bikes are banned. Children ride free.~~ Adults pay."),
        ("Children ride free.", "~~Children ride free.~~"),
        ("公司不承担责任。", 公司),
        ("儿童乘船免费。", 公司),
        ("月票为90元。", 公司),
    ],
)
async def test_struck_words_support_nothing_even_if_the_judge_agrees(claim, source):
    assert locate(claim, source) is None
    assert not await passes(claim, source)
    assert not await passes(claim, source, quote=source)
    assert not await passes(claim, source, judge=None)


@pytest.mark.parametrize(
    ("claim", "source", "shown"),
    [
        ("The firm is liable.", FIRM, "The firm is ~~not~~ liable."),
        ("The firm is ~~not~~ liable.", FIRM, "The firm is ~~not~~ liable."),
        ("A pass costs $60.", FIRM, "A pass costs ~~$90~~ $60."),
        ("Dogs are not allowed.", FIRM, "Dogs are not allowed."),
        ("公司承担责任。", 公司, "公司~~不~~承担责任。"),
        ("月票为60元。", 公司, "月票为~~90~~60元。"),
    ],
)
async def test_what_stands_is_supported_and_quoted_as_it_was_written(claim, source, shown):
    verdict = await check(claim, source, quote=claim)

    assert (verdict.verdict, verdict.claim) == ("supported", claim)
    assert verdict.quote == source[verdict.start : verdict.end] == cut(claim, source) == shown


async def test_a_struck_draft_does_not_count_against_what_replaced_it():
    source = "~~Children ride the ferry free.~~ Children ride the ferry free on Sundays."

    assert await passes("On Sundays children ride the ferry free.", source)


async def test_neither_model_is_shown_struck_words_or_a_power_that_it_would_misread():
    seen = []

    async def judge(claims, source, questions):
        seen.extend([] if questions else [source])
        return await agreeable(claims, source, questions)

    class Entailment:
        def infer(self, passage, claim):
            seen.append(passage)
            return {}

    source = "The tank is ~~not~~ full.[3] It holds 10⁶ cells."
    await check("The tank has been filled.", source, judge=judge, entailment=Entailment())

    assert seen == [
        "The tank is full.[3] It holds 10⁶ cells.",
        "The tank is full. It holds 10^6 cells.",
    ]
