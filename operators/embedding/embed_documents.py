from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from portwire.operators.contract import Context, Notes, Schemas, Values
from portwire.operators.embedding import model_files
from portwire.operators.embedding.text_vectors import TextVectors, joined_texts
from portwire.operators.extras import require_extra
from portwire.operators.parameters import Folder, parameter
from portwire.ports.errors import PortwireError

if TYPE_CHECKING:
    from portwire.ports.model import FittedStep
    from portwire.ports.table import Table


class EmbedDocuments(TextVectors):
    """Gives each row a vector of its meaning, from a pretrained sentence-embedding model.

    Texts that say the same in other words get a high cosine. Give it raw text: the model has its
    own tokenizer. Vectors have length 1; a row without text gets zeros. They are kept on disk, so
    only new texts take time.

    The model comes from a folder, or is downloaded once from the Hugging Face hub if you choose
    that. Your texts go to no service.
    """

    key = "embed_documents"
    title = "Embed Documents"
    example = (
        "'The app crashes at launch' and 'Program dies on start' share no word, but get similar "
        "vectors."
    )
    stays_here = True  # with its cache and its download; the texts do travel
    keywords = ("embedding", "sentence", "semantic", "transformer", "bert", "minilm", "onnx")
    block = "embedding"

    source: Literal["folder", "Hugging Face hub"] = parameter("folder", label="Model from")
    folder: Folder = parameter(
        "", "It holds tokenizer.json and model.onnx.", when={"source": "folder"}
    )
    hub_model: str = parameter(
        "Xenova/all-MiniLM-L6-v2",
        "One in ONNX form that is made for mean pooling. This one reads English, and is 90 MB.",
        label="Model",
        when={"source": "Hugging Face hub"},
    )
    pieces: int = parameter(
        1,
        "A piece is about 180 words. So many are read from a text's start, and averaged.",
        label="Most pieces of a text",
        ge=1,
        le=1000,
    )
    piece_tokens: int = parameter(
        256, "At most what the model takes.", label="Tokens in a piece", rare=True, ge=8, le=8192
    )

    def files(self) -> list[Path]:
        names = (*model_files.NETWORKS, model_files.TOKENIZER)
        return [Path(self.folder, name) for name in names if self.folder]

    def predict(self, inputs: Schemas, notes: Notes) -> Schemas:
        schema = inputs["exa"]
        after = self.schema_after(schema, self.read_columns(schema))
        self._require_model()
        return {"exa": after, "ori": schema}

    def run(self, inputs: Values, context: Context) -> Values:
        table = inputs["exa"]
        read, files = self.read_columns(table.schema), self._model_files()
        embedded = self._embedded(table, read, files, context)
        width = len(embedded.blocks[-1].columns)
        model = self.as_model({"columns": read, "digest": files.digest, "dimensions": width})
        return {"exa": embedded, "ori": table, "mod": model}

    def replay(self, value: Table, step: FittedStep, context: Context) -> Table:
        import numpy as np

        read = step.fitted["columns"]
        if not joined_texts(value.take(slice(1)), read):  # the check must not fetch a model
            return self.with_vectors(value, read, np.zeros((0, step.fitted["dimensions"])))
        self._require_model()
        if (files := self._model_files()).digest != step.fitted["digest"]:
            raise PortwireError(
                f"Another embedding model: '{self.folder or self.hub_model}' has changed since "
                "this model was made, so its vectors would not fit. Put it back, or train anew."
            )
        return self._embedded(value, read, files, context)

    def _require_model(self) -> None:
        for module in ("onnxruntime", "tokenizers", "huggingface_hub"):
            require_extra(module, "embeddings")
        if self.source == "folder":
            model_files.in_folder(self.folder)
        else:
            model_files.require_hub_name(self.hub_model)

    def _model_files(self) -> model_files.ModelFiles:
        if self.source == "folder":
            return model_files.in_folder(self.folder)
        return model_files.from_hub(self.hub_model)

    def _embedded(
        self, table: Table, read: Sequence[str], files: model_files.ModelFiles, context: Context
    ) -> Table:
        from portwire.operators.embedding.encoder import Reading
        from portwire.operators.embedding.sentence_vectors import sentence_vectors

        reading = Reading(files, files.digest, self.piece_tokens, self.pieces)
        vectors = sentence_vectors(joined_texts(table, read), reading, context)
        return self.with_vectors(table, read, vectors)
