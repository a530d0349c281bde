"""What can be added to a workflow as a step, and the lines that add one."""

from contextlib import suppress
from dataclasses import dataclass, field
from itertools import takewhile

from gatework.api.editor.new_steps import add_blank_step
from gatework.api.editor.workflow_files import refuse_unreadable
from gatework.flow import InvalidWorkflow, parse_workflow
from gatework.flow.workflow import Where
from gatework.flow.yaml_file import read_yaml
from gatework.plugins.builtin.descriptions import GENERAL_STEPS
from gatework.plugins.definition import Plugin
from gatework.plugins.registry.listing import agents_for_users, first_line
from gatework.plugins.registry.plugins import Registry, is_general
from gatework.plugins.registry.skills import BUILT_IN, translated_for
from gatework.plugins.registry.workflows import workflow_files
from gatework.runtime.home import Home
from gatework.system.files import read_text
from gatework.types import Phrase, Refused

_NO_PLACE = Phrase(
    "A step cannot be placed here. Mend the YAML, and give each of 'steps' its own line.",
    "无法在这里插入步骤。请先修正 YAML，并让 steps 中的每个步骤各占一行。",
)


@dataclass(frozen=True)
class Offer:
    """`kind` is plugin, agent or workflow. Only a general plugin has a `title`."""

    kind: str
    name: str
    about: Phrase | str
    title: Phrase | str = ""
    gives: dict[str, Phrase] = field(default_factory=dict)


@dataclass(frozen=True)
class Insertion:
    """`text` is whole lines, to go after line `after`. `step` is the new step's path."""

    after: int
    text: str
    step: str


def offers(home: Home) -> list[Offer]:
    """Return the general steps, the jobs, the agents, and the user's own plugins.

    What a built-in skill keeps for its own workflows is left out.
    """
    skills = home.catalogue.skills()
    found = [Offer("plugin", name, one.about, one.title) for name, one in GENERAL_STEPS.items()]
    for name, file in sorted(workflow_files(skills).items()):
        with suppress(Refused):
            job = parse_workflow(read_text(file), str(file))
            gives = {key: translated_for(file, job.gives.get(key, "")) for key in job.outputs}
            if not job.internal:
                about = translated_for(file, job.description)
                found.append(Offer("workflow", name, about, gives=gives))
    for name, card in agents_for_users(Registry(skills)).items():
        found.append(Offer("agent", name, translated_for(card.file, card.description)))
    plugins: dict[str, Plugin] = {}
    for own in ([], *([one] for one in skills if not one.folder.is_relative_to(BUILT_IN))):
        with suppress(Refused):  # One broken skill must not empty the palette.
            registry = Registry(own)
            plugins |= {name: registry.plugin(name) for name in registry if not is_general(name)}
    return found + [Offer("plugin", name, first_line(one)) for name, one in plugins.items()]


def insertion(home: Home, text: str, line: int, kind: str, name: str) -> Insertion:
    """Return the lines of a step with empty values, to follow the one at `line`, or the last."""
    refuse_unreadable(text)
    try:
        data, lines = read_yaml(text, "")
    except InvalidWorkflow as error:
        raise Refused(_NO_PLACE, code="no-place") from error
    above = (where for where in lines if lines[where] <= line)
    here = _step_around(max(above, key=lambda one: (lines[one], len(one)), default=()))
    last = max((one for one in lines if one[:-1] == ("steps",)), key=lines.__getitem__, default=())
    registry = Registry(home.catalogue.skills())
    changed, where = add_blank_step(text, data, here or last, registry, kind, name)
    old, new = text.split("\n"), changed.split("\n")
    after = read_yaml(changed, "")[1][where] - 1
    added = new[after : after + len(new) - len(old)]
    if [*old[:after], *added, *old[after:]] != new:
        raise Refused(_NO_PLACE, code="no-place")
    return Insertion(after, "\n".join(added), ".".join(map(str, where[1::2])))


def _step_around(where: Where) -> Where:
    depth = len(list(takewhile(lambda key: key == "steps", where[:-1:2])))
    return where[: 2 * depth]
