"""A post run's outputs, files and closing summary."""

from dataclasses import asdict, dataclass
from typing import Any

from gatework import Language, Phrase, plugin
from gatework.text import file_name
from gatework.text.markdown import escape, table
from gatework.text.verdicts import doubt_lines

from .pieces import Piece
from .review import own_line
from .topic_choice import Material
from .topics import Admission, subject_of
from .without_model import AS_WRITTEN, OFFLINE
from .writer import Post
from .writer_checks import Written

_STATES = {
    "writing": Phrase("being written", "撰写中"),
    "pending": Phrase("waiting for your decision", "待确认"),
    "applied": Phrase("delivered", "已送达"),
    "rejected": Phrase("rejected", "已拒绝"),
    "undone": Phrase("undone", "已撤销"),
    "unknown": Phrase("outcome unknown", "结果未知"),
    "failed": Phrase("failed", "失败"),
}
_TOPIC = Phrase("Topic: {topic}", "选题：{topic}")
_LINE = Phrase("{platform}: {state} {error}", "{platform}：{state} {error}")
_LEFT = Phrase(
    "Part of an unfinished thread is still online. Delete it there if you do not want it: {url}",
    "未发完的串文有一条仍在线上。如不需要，请自行删除：{url}",
)
_DROPPED = Phrase("Already covered, so nothing was written.", "该选题已写过，本次未再撰写。")
_EVIDENCE = Phrase("Fact|Quote|Source|Place", "事实|引文|来源|位置")
_OWN = Phrase("Resting on your word", "以你的话为依据")
_OPINIONS = Phrase("Opinion, not verified", "观点（未作核查）")


@dataclass(frozen=True)
class PlatformSteps:
    item: str
    states: dict[str, dict[str, Any]]
    version: Post | None = None
    publish: list[str] | None = None


@dataclass(frozen=True)
class RunInfo:
    id: str
    proposals: list[dict[str, Any]]
    job: str = ""


@plugin("content.draft_output")
def draft_output(draft: Post | None) -> dict[str, Any] | None:
    return _described(draft) if draft else None


@plugin("content.list_versions")
def list_versions(versions: list[PlatformSteps] | None, run: RunInfo) -> list[dict[str, Any]]:
    latest = {proposal["draft"]["subject"]: proposal for proposal in run.proposals}
    listed = []
    for item in versions or []:
        proposal = latest.get(subject_of(run.job or run.id, item.item), {}) if item.version else {}
        error = next((s["error"] for s in item.states.values() if s["state"] == "failed"), "")
        listed.append(
            {"platform": item.item}
            | _described(item.version)
            | {
                "proposal": proposal.get("id"),
                "state": proposal.get("state", "failed" if error else "writing"),
                "receipt": proposal.get("receipt"),
                "left_online": item.publish or [],
                "error": error,
            }
        )
    return listed


@plugin("content.summarise_post")
def summarise(
    material: Material | None,
    admission: Admission | None,
    draft: Post | None,
    versions: list[PlatformSteps] | None,
    run: RunInfo,
) -> list[Phrase]:
    lines = [_TOPIC.fill(topic=material.topic), *material.unread] if material else []
    for one in list_versions(versions, run):
        state = _STATES.get(one["state"], one["state"])
        line = _LINE.fill(platform=one["platform"], state=state, error=one["error"])
        lines.append(Phrase(line.en.strip(), line.zh.strip()))
        lines += [_LEFT.fill(url=url) for url in one["left_online"]]
    lines += [_DROPPED] * bool(admission and not admission.wanted)
    remarks = set(draft.written.remarks if draft else ())
    return lines + [one for one in (OFFLINE, AS_WRITTEN) if remarks & {one.en, one.zh}]


@plugin("content.post_files")
def files(
    material: Material | None, draft: Post | None, versions: list[PlatformSteps] | None
) -> dict[str, str | None]:
    if not (material and draft):
        return {}
    posts = {f"version-{file_name(one.item)}.md": one.version for one in versions or []}
    return {
        name: _page(post, material.language) if post else None
        for name, post in ({"draft.md": draft} | posts).items()
    }


def _described(post: Post | None) -> dict[str, Any]:
    post = post or Post(Written([]), "", [], [])
    return {
        "title": post.title,
        "text": post.text,
        "parts": post.parts,
        "length": max(post.lengths, default=0),
        "verdicts": [asdict(verdict) for verdict in post.written.verdicts],
        "own_words": [
            {"text": one.text, "speaker": one.speaker, "said": one.quote}
            | {"warning": one.warning, "doubts": list(one.doubts)}
            for one in _own(post)
        ],
        "opinions": _opinions(post),
        "remarks": post.written.remarks,
    }


def _own(post: Post) -> list[Piece]:
    return [piece for piece in post.written.pieces if piece.speaker]


def _opinions(post: Post) -> list[str]:
    return [piece.text for piece in post.written.pieces if piece.kind == "opinion"]


def _page(post: Post, language: Language) -> str:
    blocks = [f"# {escape(post.title)}"] * bool(post.title)
    for part in post.parts:
        blocks += [*(escape(line) for line in part.splitlines() if line), "---"]
    if rows := [[v.claim, v.quote, v.source, v.place] for v in post.written.verdicts]:
        blocks.append(table(_EVIDENCE.say(language).split("|"), rows))
    for verdict in post.written.verdicts:
        if doubts := doubt_lines(verdict.doubts, language):
            blocks.append("\n  - ".join([f"- {escape(verdict.claim)}", *map(escape, doubts)]))
    blocks += [f"## {_OWN.say(language)}"] * bool(_own(post))
    for piece in _own(post):
        cautions = filter(None, [piece.warning, *doubt_lines(piece.doubts, language)])
        lines = map(escape, [own_line(piece).say(language), *cautions])
        blocks.append("- " + "\n  - ".join(lines))
    if opinions := _opinions(post):
        blocks += [f"## {_OPINIONS.say(language)}", "\n".join(f"- {escape(o)}" for o in opinions)]
    return "\n\n".join([*blocks, *map(escape, post.written.remarks)]) + "\n"
