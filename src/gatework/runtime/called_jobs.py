"""Gives a workflow that is called as a step its settings, its `run` and its files."""

from collections.abc import Mapping

from gatework.flow import Call, RunRecord, Workflow
from gatework.plugins.run_settings import RunSettings
from gatework.runtime.home import Home
from gatework.runtime.start import input_values
from gatework.types import Json


class CalledJobs:
    def __init__(self, home: Home, record: RunRecord) -> None:
        self._home = home
        self._record = record

    def inputs(self, workflow: Workflow, given: Mapping[str, Json]) -> Mapping[str, Json]:
        preset = RunSettings.from_json(self._record.settings).presets.get(workflow.file, {})
        inputs = {
            name: preset.get(name) if given.get(name) is None else given[name]
            for name in workflow.inputs
        }
        open = {name for name, one in workflow.inputs.items() if one.infer and inputs[name] is None}
        known = input_values.Collected(inputs, {}, open)
        registry = self._home.registry_of(self._record)
        return input_values.completed(workflow, known, self._home.settings, registry).inputs

    def run(self, call: Call) -> Json:
        return self._home.views.run_of(self._record, call, "done")

    def save_views(self, call: Call, scope: Mapping[str, Json]) -> dict[str, str]:
        registry = self._home.registry_of(self._record)
        return self._home.views.save_call(self._record, call, scope, registry)
