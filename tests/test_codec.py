import io
import zipfile

import pandas as pd

from portwire.ports import codec


def test_an_index_that_many_parts_hold_is_written_once_and_shared_again():
    words, other = pd.Index(["a", "é"], dtype="str"), pd.Index(["b"], dtype="str")
    stream = io.BytesIO()
    codec.write([{"words": index} for index in (words, other, words)], stream)
    assert len(zipfile.ZipFile(stream).namelist()) == 3
    found = [part["words"] for part in codec.read(stream)]
    assert found[0] is found[2] and list(map(list, found)) == [["a", "é"], ["b"], ["a", "é"]]
