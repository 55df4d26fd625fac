"""The embedded index: passages, their BM25 weights and their vectors, kept as plain arrays."""

import json
import math
from collections.abc import Sequence
from dataclasses import astuple, dataclass
from pathlib import Path
from typing import BinaryIO

import numpy as np
from numpy.typing import NDArray

from frontdesk.embedding import Embedder, Vectors
from frontdesk.errors import ConfigurationError
from frontdesk.knowledge.base import Passage
from frontdesk.knowledge.documents import Document
from frontdesk.knowledge.passages import Entry, split_document
from frontdesk.knowledge.terms import terms


@dataclass(frozen=True)
class Index:
    passages: list[Passage]
    vocabulary: dict[str, int]
    # Term t occurs in passages rows[starts[t]:starts[t + 1]], with those BM25 weights.
    starts: NDArray[np.int64]
    rows: NDArray[np.int32]
    weights: NDArray[np.float32]
    # A row of zeros is a passage that the embedder cannot read. With no embedder there are no columns.
    vectors: Vectors

    def match_words(self, query: str) -> NDArray[np.float32]:
        """Each passage's BM25 score, as a share of the most that this query could score."""
        count = len(self.passages)
        scores = np.zeros(count, dtype=np.float32)
        most = 0.0
        for term in dict.fromkeys(terms(query)):
            column = self.vocabulary.get(term)
            start, end = (0, 0) if column is None else self.starts[column : column + 2]
            scores[self.rows[start:end]] += self.weights[start:end]
            # A word that no document uses counts against every passage: it is the best sign of an unknown topic.
            found_in = max(end - start, 1)
            most += math.log(1 + (count - found_in + 0.5) / (found_in + 0.5))
        return scores / np.float32(most or 1)

    def save(self, file: BinaryIO) -> None:
        text = json.dumps([[astuple(passage) for passage in self.passages], self.vocabulary], ensure_ascii=False)
        np.savez(
            file,
            text=np.frombuffer(text.encode(), dtype=np.uint8),
            starts=self.starts,
            rows=self.rows,
            weights=self.weights,
            vectors=self.vectors,
        )


def load_index(path: Path) -> Index:
    with path.open("rb") as file, np.load(file, allow_pickle=False) as saved:
        passages, vocabulary = json.loads(saved["text"].tobytes())
        arrays = (saved[name] for name in ("starts", "rows", "weights", "vectors"))
        return Index([Passage(*fields) for fields in passages], vocabulary, *arrays)


def build_index(documents: Sequence[Document], embedder: Embedder | None) -> Index:
    import bm25s

    entries = list({entry.passage.id: entry for document in documents for entry in split_document(document)}.values())
    vocabulary = {"": 0}  # Every passage holds this term, because bm25s cannot index a corpus that has none.
    corpus = [[0, *(vocabulary.setdefault(term, len(vocabulary)) for term in _terms(entry))] for entry in entries]
    bm25 = bm25s.BM25(method="lucene", k1=1.2, b=0.5)
    bm25.index((corpus or [[0]], vocabulary), show_progress=False)
    return Index(
        passages=[entry.passage for entry in entries],
        vocabulary=vocabulary,
        starts=bm25.scores["indptr"],
        rows=bm25.scores["indices"],
        weights=bm25.scores["data"],
        vectors=_embed([f"{entry.passage.title}\n{entry.passage.text}" for entry in entries], embedder),
    )


def _terms(entry: Entry) -> list[str]:
    return terms("\n".join([*entry.headings, entry.passage.title, entry.passage.text]))


def _embed(texts: list[str], embedder: Embedder | None) -> Vectors:
    readable = [row for row, text in enumerate(texts) if embedder is not None and embedder.reads(text)]
    if embedder is None or not readable:
        return np.zeros((len(texts), 0), dtype=np.float32)
    try:
        embedded = embedder.embed([texts[row] for row in readable])
    except Exception as error:
        raise ConfigurationError(
            f"The knowledge documents could not be embedded by {embedder.name}: {error}"
        ) from error
    vectors = np.zeros((len(texts), embedded.shape[1]), dtype=np.float32)
    vectors[readable] = embedded
    return vectors
