"""A sheet's numbers that are shown with leading zeros. They are codes, such as 01234.

The library that reads the values tells no formats. In .xlsx and .ods such cells are made text
before it reads the file. For .xls, another library names them.
"""

import io
import re
import zipfile
from collections.abc import Iterator
from functools import partial

from portwire.operators.access.archives import member_bytes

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


def padded_cells_of_xls(data: bytes, sheet_name: str) -> Iterator[tuple[int, int, str]]:
    """Each with its row and its column."""
    import xlrd

    with xlrd.open_workbook(
        file_contents=data,
        logfile=io.StringIO(),
        formatting_info=True,
        on_demand=True,
        ragged_rows=True,
        ignore_workbook_corruption=True,
    ) as book:
        formats = {key: _mask(form.format_str or "") for key, form in book.format_map.items()}
        masks = {xf.xf_index: mask for xf in book.xf_list if (mask := formats.get(xf.format_key))}
        if not masks:
            return
        sheet = book.sheet_by_name(sheet_name)
        for row in range(sheet.nrows):
            for column, cell in enumerate(sheet.row(row)):
                if cell.ctype == xlrd.XL_CELL_NUMBER and cell.xf_index in masks:
                    digits = str(cell.value).removesuffix(".0")
                    if digits.isdecimal():
                        yield row, column, _shown(digits, masks[cell.xf_index])


def _mask(number_format: str) -> str:
    """A format such as 00000 or 000-00-0000, without its escapes. Empty for any other."""
    mask = re.sub(r'\\|"|&quot;|;@$', "", number_format)
    return mask if re.fullmatch(r"0[0-]{0,20}0", mask) else ""


def _shown(digits: str, mask: str) -> str:
    digits = digits.zfill(places := mask.count("0"))
    return digits[:-places] + mask.replace("0", "{}").format(*digits[-places:])


def _masks(styles: bytes) -> dict[int, str]:
    """By the number of a cell's style."""
    formats = {
        _attribute(tag, b"numFmtId"): _mask(_attribute(tag, b"formatCode"))
        for tag in _FORMAT.findall(styles)
    }
    of_cells = _STYLE.findall(styles.partition(b"<cellXfs")[2].partition(b"</cellXfs")[0])
    used = (formats.get(_attribute(tag, b"numFmtId")) for tag in of_cells)
    return {style: mask for style, mask in enumerate(used) if mask}


def _attribute(tag: bytes, name: bytes) -> str:
    return found[1].decode("latin-1") if (found := re.search(name + rb'="([^"]*)"', tag)) else ""


def _padded(masks: dict[int, str], cell: re.Match[bytes]) -> bytes:
    if not (mask := masks.get(int(cell[2]))):
        return cell[0]
    text = _shown(cell[3].decode(), mask)
    return b'<c %b t="inlineStr"><is><t>%b</t></is></c>' % (cell[1], text.encode())
