"""Scores a digest, so that the next one can do better."""

from .page import evaluation_file, evaluation_summary
from .scores import record_evaluation, score

__all__ = ["evaluation_file", "evaluation_summary", "record_evaluation", "score"]
