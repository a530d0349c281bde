"""The library: search it or ask it, and read what is found."""

from fastapi import APIRouter

router = APIRouter(include_in_schema=False)
