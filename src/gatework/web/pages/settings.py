"""Settings, for the console's owner."""

from fastapi import APIRouter

router = APIRouter(include_in_schema=False)
