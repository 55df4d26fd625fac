"""Order passages for a question, and decide which are good enough to answer from."""

from dataclasses import replace

import numpy as np

from frontdesk.embedding import Vectors
from frontdesk.knowledge.base import Passage
from frontdesk.knowledge.index import Index

MEANING_WEIGHT = 0.6
ENOUGH = 0.35
ENOUGH_BY_WORDS = 0.3


def rank(index: Index, query: str, vector: Vectors | None, limit: int) -> list[Passage]:
    words = index.match_words(query)
    scores = words * (ENOUGH / ENOUGH_BY_WORDS)
    if vector is not None:
        meaning = index.vectors @ vector
        scores = np.where(meaning == 0, scores, MEANING_WEIGHT * meaning + (1 - MEANING_WEIGHT) * words)
    good = np.flatnonzero(scores >= ENOUGH)
    best = good[np.argsort(-scores[good], kind="stable")[:limit]]
    return [replace(index.passages[row], score=round(float(scores[row]), 4)) for row in best]
