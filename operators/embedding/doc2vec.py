from __future__ import annotations

from typing import TYPE_CHECKING

from portwire.operators.contract import Context, Notes, Schemas, Values
from portwire.operators.embedding.text_vectors import TextVectors, joined_texts
from portwire.operators.fits import fit_name
from portwire.operators.parameters import parameter
from portwire.operators.rows.seeded import Seeded

if TYPE_CHECKING:
    from portwire.ports.model import FittedStep
    from portwire.ports.table import Table


class Doc2Vec(Seeded, TextVectors):
    """Learns a vector for each row from the words of your own texts.

    A row's vector is trained to predict its words: the distributed bag of words of Le and
    Mikolov. It needs no download and suits any language, but wants hundreds of texts or more.
    Vectors have length 1; a row without a known word gets zeros.

    Words are Tokenize's technical terms, in lower case. To stem or filter them first, turn on
    'Add the tokens' in Process Documents, and read that column.
    """

    key = "doc2vec"
    title = "Doc2Vec"
    version = 2
    example = "From 800 help texts it learns 100 numbers for each, to be compared by cosine."
    keywords = ("paragraph vectors", "embedding", "gensim", "word2vec", "dense")
    block = "doc2vec"

    dimensions: int = parameter(100, ge=2, le=2000)
    epochs: int = parameter(40, "Passes over the texts. Fewer do for many texts.", ge=1, le=10_000)
    least_count: int = parameter(2, "Rarer words are ignored.", label="Fewest occurrences", ge=1)

    @property
    def is_fitted(self) -> bool:
        return True

    def predict(self, inputs: Schemas, notes: Notes) -> Schemas:
        schema = inputs["exa"]
        return {"exa": self.schema_after(schema, self.read_columns(schema)), "ori": schema}

    def run(self, inputs: Values, context: Context) -> Values:
        from portwire.operators.embedding.paragraph_vectors import trained

        table = inputs["exa"]
        read = self.read_columns(table.schema)
        fitted = trained(joined_texts(table, read), self, self.seed(context), context)
        model = self.as_model({"columns": read, **fitted})
        return {"exa": self.replay(table, model.steps[0], context), "ori": table, "mod": model}

    def replay(self, value: Table, step: FittedStep, context: Context) -> Table:
        from portwire.operators.embedding.paragraph_vectors import inferred

        read = step.fitted["columns"]
        vectors = inferred(joined_texts(value, read), self, step.fitted, context)
        return self.with_vectors(value, read, vectors, fit_name(step.fitted))
