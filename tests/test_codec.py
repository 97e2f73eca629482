import io
import zipfile
from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from making import table

from portwire.ports import codec
from portwire.ports.documents import Documents, Field, strings


def test_an_index_that_many_parts_hold_is_written_once_and_shared_again():
    words, other = pd.Index(["a", "é"], dtype="str"), pd.Index(["b"], dtype="str")
    stream = io.BytesIO()
    codec.write([{"words": index} for index in (words, other, words)], stream)
    assert len(zipfile.ZipFile(stream).namelist()) == 3
    found = [part["words"] for part in codec.read(stream)]
    assert found[0] is found[2] and list(map(list, found)) == [["a", "é"], ["b"], ["a", "é"]]


def read_back(value, member=None):
    """With `member` in the place of the first array."""
    codec.write(value, stream := io.BytesIO())
    with zipfile.ZipFile(stream) as old, zipfile.ZipFile(changed := io.BytesIO(), "w") as new:
        for name in old.namelist():
            new.writestr(name, member if member and name == "0.arrow" else old.read(name))
    return codec.read(changed)


def arrow(values, **options):
    rows, stream = pa.table({"values": values}), io.BytesIO()
    with pa.ipc.new_stream(stream, rows.schema, options=pa.ipc.IpcWriteOptions(**options)) as out:
        out.write_table(rows)
    return stream.getvalue()


LONG_TEXT = strings(["a" * 100_000])


@pytest.mark.parametrize(
    ("member", "cause"),
    [
        (arrow(LONG_TEXT, compression="zstd"), "compressed"),
        (arrow(LONG_TEXT.dictionary_encode(), compression="lz4"), "compressed"),
        (arrow(LONG_TEXT, compression="lz4", metadata_version=pa.MetadataVersion.V4), "compressed"),
        (arrow(LONG_TEXT.cast(pa.string_view())), "unknown kind"),
        (arrow(pa.chunked_array([LONG_TEXT.dictionary_encode()] * 3)), "overlap"),
        (arrow(pa.nulls(10**6)), "more rows"),
    ],
    ids=range(6),
)
def test_an_array_that_could_outgrow_its_bytes_is_refused(member, cause):
    assert read_back(strings(["b"]), arrow(LONG_TEXT)) == LONG_TEXT
    with pytest.raises(ValueError, match=cause):
        read_back(strings(["b"]), member)


def with_words(**arrays):
    words = table({}, np.ones((2, 2)))
    for name, numbers in arrays.items():
        setattr(words.blocks[0].matrix, name, np.array(numbers, np.int32))
    return words


DOCUMENTS = Documents.of([strings(["a", "b"])], [Field("text")], 2)


@pytest.mark.parametrize(
    "value",
    [
        with_words(indices=[0, 1, 0, 2]),
        with_words(indices=[0, 0, 0, 1]),
        with_words(indptr=[0, 9, 0]),
        replace(DOCUMENTS, ids=np.array([0, 2])),
        replace(DOCUMENTS, offsets=np.array([0, 2, 1], np.uint64)),
        replace(DOCUMENTS, vocabulary=pa.array(["a", "b"], pa.string())),
    ],
)
def test_positions_that_a_kernel_would_trust_are_checked(value):
    with pytest.raises(ValueError, match="do not fit"):
        read_back(value)
