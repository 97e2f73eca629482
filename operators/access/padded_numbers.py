"""A sheet's numbers that are shown with leading zeros. They are codes, such as 01234.

The library tells no formats, so such cells are made text before it reads the file.
"""

import io
import re
import zipfile
from functools import partial

from portwire.operators.access.sources import member_bytes

_FORMAT = re.compile(rb"<numFmt\s[^<>]*>")
_STYLE = re.compile(rb"<xf[\s/>][^<>]*")
_CELL = re.compile(rb'<c (r="\w+") s="(\d{1,9})"(?: t="n")?>(?:<f[^<]*</f>)?<v>(\d{1,15})</v></c>')
_ODS_CELL = re.compile(
    rb'office:value-type="float" office:value="(\d{1,15})"([^<>]{0,999}+><text:p>0+\1</text:p>)'
)


def with_padded_numbers_as_text(archive: zipfile.ZipFile) -> bytes | None:
    """None if it has none."""
    names, changed = archive.namelist(), {}
    if "content.xml" in names:
        xml = member_bytes(archive, "content.xml")
        if b"<text:p>0" in xml and _ODS_CELL.search(xml):
            changed["content.xml"] = _ODS_CELL.sub(rb'office:value-type="string"\2', xml)
    elif "xl/styles.xml" in names and (masks := _masks(member_bytes(archive, "xl/styles.xml"))):
        sheets = (name for name in names if name.startswith("xl/worksheets/"))
        changed = {n: _CELL.sub(partial(_padded, masks), member_bytes(archive, n)) for n in sheets}
    if not changed:
        return None
    with zipfile.ZipFile(stream := io.BytesIO(), "w") as copy:
        for name in dict.fromkeys(names):
            copy.writestr(name, changed.get(name) or member_bytes(archive, name))
    return stream.getvalue()


def _masks(styles: bytes) -> dict[int, str]:
    """By the number of a cell's style: formats such as 00000 and 000-00-0000."""
    formats = {
        _attribute(tag, b"numFmtId"): mask
        for tag in _FORMAT.findall(styles)
        if re.fullmatch(
            r"0[0-]{0,20}0", mask := re.sub(r"\\|&quot;|;@$", "", _attribute(tag, b"formatCode"))
        )
    }
    of_cells = _STYLE.findall(styles.partition(b"<cellXfs")[2].partition(b"</cellXfs")[0])
    used = (formats.get(_attribute(tag, b"numFmtId")) for tag in of_cells)
    return {style: mask for style, mask in enumerate(used) if mask}


def _attribute(tag: bytes, name: bytes) -> str:
    return found[1].decode("latin-1") if (found := re.search(name + rb'="([^"]*)"', tag)) else ""


def _padded(masks: dict[int, str], cell: re.Match[bytes]) -> bytes:
    if not (mask := masks.get(int(cell[2]))):
        return cell[0]
    digits = cell[3].decode().zfill(places := mask.count("0"))
    text = digits[:-places] + mask.replace("0", "{}").format(*digits[-places:])
    return b'<c %b t="inlineStr"><is><t>%b</t></is></c>' % (cell[1], text.encode())
