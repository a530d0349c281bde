"""The files of a run."""

from fastapi import APIRouter

router = APIRouter(tags=["runs"])
