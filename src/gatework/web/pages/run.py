"""A run's page: what it made."""

from fastapi import APIRouter

router = APIRouter(include_in_schema=False)
