"""The owner's settings, routines and tokens."""

import asyncio
from typing import Literal

from fastapi import APIRouter, Response
from pydantic import BaseModel, Field

from gatework.api.admin import console_settings
from gatework.api.admin.console_settings import ModelForm
from gatework.api.routines import manage
from gatework.api.routines.watched_files import watched_input
from gatework.api.runs.start import startable_by_clients
from gatework.types import Phrase, Refused
from gatework.web.api.request_bodies import Body
from gatework.web.errors import JsonReply
from gatework.web.request_context import Console

router = APIRouter(prefix="/settings", tags=["settings"])
_UNKNOWN = Phrase(
    "{name!r} is not an installed workflow. Choose another.",
    "没有安装工作流 {name!r}。请另选一个。",
)
_NO_OUTPUT = Phrase(
    "No installed workflow takes a folder from the setting {name!r}. Reload the page.",
    "没有哪个已安装的工作流从设置 {name!r} 读取文件夹。请刷新页面。",
)


class Model(Body):
    provider: str = Field(description="A provider's name, `server` for your own, or `offline`.")
    name: str = Field("", description="The model's name, if not the provider's usual one.")
    address: str = Field("", description="Of your own server.")
    key: str = Field("", description="Left empty, the present key stays.", repr=False)


class ModelSaved(BaseModel):
    model: str
    key_kept: bool = Field(description="If false, the key lasts only until the console stops.")


class Places(Body):
    vault: str
    folders: list[str] = Field([], description="Others that the console may read.")
    lang: Literal["en", "zh", ""] = ""
    outputs: dict[str, str] = Field({}, description="Skills' folders, such as `skills.site.to`.")


class NewRoutine(Body):
    workflow: str
    place: str = Field(description="The folder, file or link that it reads.")
    at: str = Field("", description="HH:MM each day. Left empty, the place is watched.")


@router.put("/model")
async def choose_model(console: Console, body: Model) -> ModelSaved:
    """Try the model, and save it if it answers."""
    form = ModelForm(body.provider, body.name, body.address)
    is_kept = await console_settings.choose_model(console.gatework.settings, form, body.key)
    console.shared.take_up_settings(form.changes())
    return ModelSaved(model=console.gatework.settings.model_choice().label, key_kept=is_kept)


@router.put("/places", status_code=204)
async def choose_places(console: Console, body: Places) -> Response:
    """Save the vault, the other folders, and the language."""
    known = console_settings.output_folders(startable_by_clients(console.home).values())
    if unknown := body.outputs.keys() - known.keys():
        raise Refused(_NO_OUTPUT.fill(name=min(unknown)))
    saved = console_settings.choose_places(console.gatework.settings, **body.model_dump())
    console.shared.take_up_settings(saved)
    return Response(status_code=204)


@router.put("/routines")
async def add_routine(console: Console, body: NewRoutine) -> JsonReply:
    """Add a routine that reads one place: each day, or whenever something new is there."""
    if not (workflow := startable_by_clients(console.home).get(body.workflow)):
        raise Refused(_UNKNOWN.fill(name=body.workflow), code="unknown-workflow")
    place = body.place.strip()
    place = place if "://" in place else console_settings.full_path(place)
    inputs = {watched_input(workflow): [place]} if body.at else {}
    terms: manage.Terms = {"at": body.at} if body.at else {"watch": place}
    name = manage.free_name(console.home, body.workflow)
    added = await asyncio.to_thread(manage.add, console.home, name, body.workflow, inputs, **terms)
    return JsonReply(added.as_json())


@router.delete("/routines/{name}", status_code=204)
async def remove_routine(console: Console, name: str) -> Response:
    await console.gatework.remove_routine(name)
    return Response(status_code=204)


@router.delete("/tokens/{name}", status_code=204)
async def remove_token(console: Console, name: str) -> Response:
    await console.gatework.remove_token(name)
    return Response(status_code=204)
