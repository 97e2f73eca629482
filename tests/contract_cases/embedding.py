from functools import cache

from making import chain
from wiki_server import WikiServer, every_page_exists

from portwire.examples import FOLDER
from portwire.process.model import ROOT, End, Process

SETTINGS = {
    "read_galaxy_tools": {"folder": str(FOLDER / "made-up-tools")},
    "embed_documents": {"source": "Hugging Face hub", "columns": ["Title"]},
    "doc2vec": {"dimensions": 8, "epochs": 3},
}


@cache
def _wiki():
    return WikiServer(every_page_exists)


def _asking_for_titles(read, subject):
    name, key, _ = subject
    settings = {"titles_from": "column", "title_column": "Title", "api_address": _wiki().address}
    return chain(Process(), ROOT, [read, (name, key, settings)])


def _after_words(read, subject):
    process = chain(Process(), ROOT, [read, ("Words", "process_documents", {}), subject])
    return chain(process, "Words", [("Tokenize", "tokenize", {})], End("", "doc"))


AROUND = {"read_wikipedia": _asking_for_titles, "map_documents": _after_words}
