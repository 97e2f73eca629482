"""The repository."""

from portwire.rapidminer.entry import Entry
from portwire.rapidminer.site import Site


def _retrieve(site: Site) -> None:
    file = site.canvas.whole.repository.file_to_read(site.settings.text("repository_entry"))
    site.chain({"file": file, "guess_text": False})


def _store(site: Site) -> None:
    site.chain(
        {"file": site.canvas.whole.repository.file_to_write(site.settings.text("repository_entry"))}
    )


ENTRIES = (
    Entry("retrieve", "retrieve", build=_retrieve),
    Entry("store", "store", build=_store),
)
