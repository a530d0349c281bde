"""A run's outputs, and the files in its folder. Both are pure functions of the record."""

import re
from collections.abc import Callable, Mapping
from dataclasses import asdict
from datetime import date
from hashlib import sha256
from itertools import count
from pathlib import Path

from gatework.effects import Proposals
from gatework.flow import Call, Computed, RunRecord, Runs, Workflow, evaluate, job_id
from gatework.plugins.registry.plugins import Registry
from gatework.plugins.run_settings import RunSettings
from gatework.store import Database, Values, write_atomically
from gatework.text.file_names import file_name
from gatework.types import GateworkError, Json, Phrase, Refused, say

# The console keeps an upload under its hash, which tells a reader nothing.
UPLOAD_FOLDER = re.compile("upload-[0-9a-f]{12}")
_CALLS = "steps"
_ENDED = ("done", "failed")
_NOT_SAVED = Phrase(
    "The run's files could not be saved: {cause}. Mend that, then `gatework resume {run}`.",
    "无法保存运行的文件：{cause}。请处理后运行 `gatework resume {run}`。",
)
_NO_REPORT = Phrase(
    "Run {run} ({workflow}, {status}) has no report. Its files are in {folder}.",
    "运行 {run}（{workflow}，{status}）没有报告。它的文件在 {folder}。",
)
_UNSAVED = Phrase("was not saved", "没有保存下来")
_DIFFERS = Phrase("is not as the run made it", "与运行生成的内容不一致")
_REMOVED = Phrase("was removed after it was saved", "在保存之后被删除了")
_CHANGED = Phrase("was changed after it was saved", "在保存之后被修改过")
_WRITE_AGAIN = Phrase(
    "{path} {cause}. `gatework resume {run}` writes it again from the record.",
    "{path} {cause}。`gatework resume {run}` 会根据记录重新写出它。",
)
_BAD_VIEW = Phrase(
    "The view {name!r} is not a plain file name. Rename it.",
    "视图 {name!r} 不是单纯的文件名。请改名。",
)
_READ_BACK = Phrase("{path} read back differently", "{path} 读回的内容与写入的不一致")


def topic_of(workflow: Workflow, inputs: dict[str, Json]) -> str:
    """Return the workflow's title, else the name of what it reads, else its own name."""
    if title := evaluate(workflow.title, {"inputs": inputs}, partial=True):
        return str(title)
    paths = [
        Path(location)
        for name, declared in workflow.inputs.items()
        if declared.type in ("path", "paths") and inputs[name]
        for location in (inputs[name] if declared.type == "paths" else [inputs[name]])
    ]
    if not paths:
        return workflow.name
    side_by_side = paths[1:] and all(path.parent == paths[0].parent for path in paths)
    topic = paths[0].parent.name if side_by_side else paths[0].stem
    if not UPLOAD_FOLDER.fullmatch(topic):
        return topic
    return paths[0].stem if side_by_side else workflow.name


def new_folder(runs: Path, topic: str) -> Path:
    """Make `<date>-<topic>`, numbered if it is taken: no earlier run is overwritten."""
    runs.mkdir(parents=True, exist_ok=True)
    name = f"{date.today()}-{file_name(topic, max_bytes=48).replace(' ', '-')}"
    folders = (runs / (f"{name}-{number}" if number > 1 else name) for number in count(1))
    return next(folder for folder in folders if _made(folder))


def _made(folder: Path) -> bool:
    try:
        folder.mkdir()
    except FileExistsError:
        return False
    return True


class Views:
    def __init__(self, db: Database, folder_of: Callable[[RunRecord], Path], runs: Runs) -> None:
        self._db = db
        self._folder_of = folder_of
        self._runs = runs
        self._values = Values(db)

    def outputs(self, record: RunRecord, registry: Registry) -> dict[str, Json]:
        """Return the outputs as last published, or as they stand now while the run goes on."""
        row = self._db.one("SELECT value, folder FROM outputs WHERE run = ?", (record.id,))
        if row and record.status != "running":
            outputs, then = self._values.load(row["value"]), self._values.load(row["folder"])
            folder = str(self._folder_of(record))
            return dict(outputs if then == folder else _moved(outputs, then, folder))
        return _compute(self._runs.workflow(record.id).outputs, self._scope(record), registry)

    def published(self, run: str, names: tuple[str, ...]) -> dict[str, Json]:
        """Return some of the outputs as last published. Nothing is computed."""
        row = self._db.one("SELECT value FROM outputs WHERE run = ?", (run,))
        return self._values.load_parts(row["value"], names) if row else {}

    def publish(self, record: RunRecord, registry: Registry) -> None:
        """Keep the outputs, and save the views. A run whose views did not read back is not done."""
        try:
            self._publish(record, registry)
        finally:
            # Whoever looked when its status changed was too early for these.
            self._runs.touch(record.id)

    def _publish(self, record: RunRecord, registry: Registry) -> None:
        workflow, folder = self._runs.workflow(record.id), self._folder_of(record)
        scope = self._scope(record) if workflow.outputs or workflow.views else {}
        outputs = _compute(workflow.outputs, scope, registry)
        with self._db.transaction():
            self._db.execute(
                "INSERT INTO outputs (run, value, folder) VALUES (?, ?, ?) ON CONFLICT (run)"
                " DO UPDATE SET value = excluded.value, folder = excluded.folder",
                (record.id, self._values.dump(outputs), self._values.dump(str(folder))),
            )
        try:
            files = _files(workflow, scope, registry)
            for name, content in files.items():
                _save(folder / name, content)
            for call, state, inner in self._runs.calls(record.id) if workflow.calls() else ():
                run = self.run_of(record, call, state if state in _ENDED else record.status)
                self.save_call(record, call, inner | {"run": run}, registry)
        except Exception as error:
            message = _NOT_SAVED.fill(cause=str(error).rstrip(".。"), run=record.id)
            if record.status == "done":
                self._runs.set_status(record.id, "failed", say(message))
            raise GateworkError(message, code="not-saved") from error
        if files:
            with self._db.transaction():
                self._db.execute(
                    "INSERT INTO saved_views (run, digests) VALUES (?, ?)"
                    " ON CONFLICT (run) DO UPDATE SET digests = excluded.digests",
                    (record.id, self._values.dump(_digests(files))),
                )

    def save_call(
        self, record: RunRecord, call: Call, scope: Mapping[str, Json], registry: Registry
    ) -> dict[str, str]:
        """Save the views of a called workflow in a folder of its own, and return their texts."""
        files, folder = _files(call.workflow, scope, registry), self._folder_for(record, call)
        for name, content in files.items():
            _save(folder / name, content)
        return {name: content.decode() for name, content in files.items() if content is not None}

    def _folder_for(self, record: RunRecord, call: Call | None) -> Path:
        folder = self._folder_of(record)
        if call is None:
            return folder
        name = re.sub(r"\[(\d+)\]", lambda item: f"-{int(item[1]) + 1}", call.slot)
        return folder / _CALLS / name

    def report(self, record: RunRecord, registry: Registry) -> bytes:
        """Return the view that the output `report` names, if it is still as saved."""
        named = self.outputs(record, registry).get("report")
        path = self._folder_of(record) / Path(str(named or "")).name
        row = self._db.one("SELECT digests FROM saved_views WHERE run = ?", (record.id,))
        content = path.read_bytes() if path.is_file() else None
        digests = self._values.load(row["digests"]) if row else {}
        if path.name not in digests:
            # The process may have ended between saving the file and keeping its receipt.
            files = _files(self._runs.workflow(record.id), self._scope(record), registry)
            if files.get(path.name) is None:
                raise Refused(
                    _NO_REPORT.fill(
                        run=record.id,
                        workflow=record.workflow,
                        status=record.status,
                        folder=self._folder_of(record),
                    ),
                    code="no-report",
                )
            if content is not None and content == files[path.name]:
                return content
            cause = _UNSAVED if content is None else _DIFFERS
        elif content is None:
            cause = _REMOVED
        elif digests[path.name] != sha256(content).hexdigest():
            cause = _CHANGED
        else:
            return content
        raise GateworkError(
            _WRITE_AGAIN.fill(path=path, cause=cause, run=record.id),
            code="report-missing" if content is None else "report-changed",
        )

    def _scope(self, record: RunRecord) -> dict[str, Json]:
        return self._runs.results(record.id) | {"run": self.run_of(record, None, record.status)}

    def run_of(self, record: RunRecord, call: Call | None, status: str) -> dict[str, Json]:
        """Return `run` as outputs and views see it. Those of a `call` see only its own part."""
        settings = RunSettings.from_json(record.settings)
        proposals = Proposals(self._db)
        return {
            "id": record.id,
            "job": job_id(record.id, call.job if call else ""),
            "folder": str(self._folder_for(record, call)),
            "status": status,
            "error": record.error if status == "failed" or call is None else "",
            "created": record.created,
            "model": settings.model.label,
            "judge": settings.judge.model.label,
            "isolation": asdict(isolation) if (isolation := settings.judge.isolation) else None,
            "language": settings.language,
            "proposals": [
                asdict(proposal)
                | {"decisions": [asdict(one) for one in proposals.decisions(proposal.id)]}
                for proposal in proposals.of_run(record.id)
                if call is None or call.holds(proposal.step)
            ],
        }


def _compute(
    declared: dict[str, Computed], scope: Mapping[str, Json], registry: Registry
) -> dict[str, Json]:
    results = {}
    for name, computed in declared.items():
        value = evaluate(computed.value, scope, partial=True)
        results[name] = registry.plugin(computed.uses).compute(value) if computed.uses else value
    return results


def _moved(value: Json, old: str, new: str) -> Json:
    if isinstance(value, dict):
        return {key: _moved(each, old, new) for key, each in value.items()}
    if isinstance(value, list):
        return [_moved(each, old, new) for each in value]
    return value.replace(old, new) if isinstance(value, str) else value


def _files(
    workflow: Workflow, scope: Mapping[str, Json], registry: Registry
) -> dict[str, bytes | None]:
    """A view is text, or file names with texts. None means that there is no such file."""
    files = {}
    for view, value in _compute(workflow.views, scope, registry).items():
        for name, text in (value if isinstance(value, dict) else {view: value}).items():
            if Path(name).name != name or name in ("", ".."):
                raise GateworkError(_BAD_VIEW.fill(name=name))
            files[name] = None if text is None else str(text).encode(errors="backslashreplace")
    return files


def _digests(files: dict[str, bytes | None]) -> dict[str, str]:
    return {name: sha256(one).hexdigest() for name, one in files.items() if one is not None}


def _save(path: Path, content: bytes | None) -> None:
    if content is None:
        path.unlink(missing_ok=True)
    elif not path.is_file() or path.read_bytes() != content:
        write_atomically(path, content)
        if path.read_bytes() != content:
            raise OSError(say(_READ_BACK, path=path))
