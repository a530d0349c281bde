"""The owner's settings."""

from fastapi import APIRouter

router = APIRouter(tags=["settings"])
