"""Finding the two files of a sentence-embedding model, in a folder or on the Hugging Face hub."""

import hashlib
import re
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from portwire.operators.stamps import stamp_of
from portwire.ports.errors import Fix, PortwireError
from portwire.ports.runner import StaysHere

NETWORKS = ("onnx/model.onnx", "model.onnx")
TOKENIZER = "tokenizer.json"


class Contents(NamedTuple):
    """A model as it reaches a cluster's workers."""

    network: bytes
    tokenizer_text: str


class ModelFiles(NamedTuple):
    network: Path
    tokenizer: Path

    def __reduce__(self) -> tuple[Any, ...]:
        if any(self.network.parent.glob(f"{self.network.name}?data")):  # weights in another file
            raise StaysHere
        return Contents, (self.network.read_bytes(), self.tokenizer_text)

    @property
    def tokenizer_text(self) -> str:
        return self.tokenizer.read_text("utf-8")

    @property
    def digest(self) -> str:
        """Names the model by its contents, wherever it lies."""
        return "".join(_digest(path, stamp_of(path)) for path in self)


@lru_cache(maxsize=16)
def _digest(path: Path, stamp: str) -> str:
    try:
        with path.open("rb") as stream:
            return hashlib.file_digest(stream, "sha256").hexdigest()[:24]
    except OSError as error:
        message = f"'{path}' cannot be read: {error.strerror}. Check that you may open it."
        raise PortwireError(message, "folder") from None


def in_folder(folder: str) -> ModelFiles:
    networks = [path for name in NETWORKS if (path := Path(folder, name)).is_file()]
    if folder and networks and Path(folder, TOKENIZER).is_file():
        return ModelFiles(networks[0], Path(folder, TOKENIZER))
    cause = f"No model in '{folder}'" if folder else "No model is chosen"
    raise PortwireError(
        f"{cause}. Choose a folder that holds {TOKENIZER} and model.onnx, or download a model.",
        "folder",
        [Fix("Download all-MiniLM-L6-v2 (90 MB) when it runs", {"source": "Hugging Face hub"})],
    )


def require_hub_name(name: str) -> None:
    if not re.fullmatch(r"\w[\w.-]*/\w[\w.-]*", name, re.ASCII):
        raise PortwireError(
            f"'{name}' is not the name of a model. Write it as owner/model.", "hub_model"
        )


def from_hub(name: str) -> ModelFiles:
    """Once it is in the hub client's cache, the network is left alone."""
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    def fetched(file: str) -> Path:
        found = try_to_load_from_cache(name, file)
        return Path(found if isinstance(found, str) else hf_hub_download(name, file))

    try:
        return ModelFiles(fetched(NETWORKS[0]), fetched(TOKENIZER))
    except Exception as error:  # those of its HTTP library come through too
        raise PortwireError(
            f"'{name}' cannot be downloaded ({type(error).__name__}). Check the connection, and "
            f"that the model has {NETWORKS[0]} and {TOKENIZER}. Or choose a folder.",
            "hub_model",
        ) from None
