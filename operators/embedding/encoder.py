"""Running a sentence-embedding model on ONNX Runtime."""

import os
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache
from threading import Lock

import numpy as np

from portwire.operators.chunks import chunked
from portwire.operators.embedding.dense import unit_rows
from portwire.operators.embedding.model_files import Contents, ModelFiles
from portwire.ports.errors import PortwireError
from portwire.ports.table import Array

BATCH_TOKENS = 512
LONGEST_TOKEN = 100
"""In characters, with the blanks around it. Text beyond what can be read is not even split."""
_loading = Lock()


@dataclass(frozen=True)
class Reading:
    """All that decides a text's vector."""

    files: ModelFiles | Contents
    digest: str
    piece_tokens: int
    pieces: int


class _Encoder:
    def __init__(self, files: ModelFiles | Contents) -> None:
        # The runtime reports to its maker unless it is told not to before it is imported.
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"
        import onnxruntime
        from tokenizers import Tokenizer

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # the threads are those of `context.map`
        options.log_severity_level = 4
        self.session = onnxruntime.InferenceSession(
            files.network, options, ["CPUExecutionProvider"]
        )
        self.inputs = [wanted.name for wanted in self.session.get_inputs()]
        self.tokenizer = Tokenizer.from_str(files.tokenizer_text).compile()
        self.marks = list(self.tokenizer.encode("", padding=None, truncation=None).ids)

    def pieces(self, text: str, size: int, most: int) -> list[list[int]]:
        """Token ids, each piece between the marks for start and end that the model expects."""
        room = size - len(self.marks)
        start = text[: room * most * LONGEST_TOKEN]
        encoding = self.tokenizer.encode(
            start, add_special_tokens=False, padding=None, truncation=None
        )
        ids = list(encoding.ids[: room * most])
        return [[*self.marks[:-1], *piece, *self.marks[-1:]] for piece in chunked(ids, room)]

    def token_sums(self, ids: Array) -> Array:
        """For pieces of one length."""
        given = {
            "input_ids": ids,
            "attention_mask": np.ones_like(ids),
            "token_type_ids": np.zeros_like(ids),
        }
        states = self.session.run(None, {name: given[name] for name in self.inputs})[0]
        if states.shape[:-1] != ids.shape:
            raise ValueError("it gives no vector for each token")
        return np.asarray(states.sum(axis=1, dtype=np.float64))


@lru_cache(maxsize=1)
def _loaded(files: ModelFiles | Contents, digest: str) -> _Encoder:
    return _Encoder(files)


@contextmanager
def _blaming_the_model() -> Iterator[None]:
    try:
        yield
    except Exception as error:  # the errors of the two libraries have no narrower base
        raise PortwireError(
            f"The model cannot be run: {str(error)[:200]}. It must be a sentence-embedding model "
            "in ONNX form that takes as many tokens as 'Tokens in a piece' says."
        ) from None


def encoded(texts: Sequence[str], reading: Reading) -> Array:
    """The mean of each text's token vectors, at length 1. Zeros for a text without tokens.

    Only pieces of equal length share a batch. So nothing is padded, which saves time and keeps a
    text's vector free of its neighbours.
    """
    with _blaming_the_model():
        with _loading:
            encoder = _loaded(reading.files, reading.digest)
        by_length: dict[int, list[tuple[int, list[int]]]] = defaultdict(list)
        for row, text in enumerate(texts):
            for piece in encoder.pieces(text, reading.piece_tokens, reading.pieces):
                by_length[len(piece)].append((row, piece))
        width = encoder.token_sums(np.array([encoder.marks], np.int64)).shape[1]
        sums = np.zeros((len(texts), width))
        for length, members in sorted(by_length.items()):
            for batch in chunked(members, BATCH_TOKENS // length):
                rows, ids = zip(*batch, strict=True)
                np.add.at(sums, list(rows), encoder.token_sums(np.array(ids, np.int64)))
    return unit_rows(sums).astype(np.float32)
