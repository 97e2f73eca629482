"""Reading a column of Arrow that cannot take much more room than its bytes do."""

from struct import unpack_from

import pyarrow as pa
import pyarrow.ipc

# The places of fields in Arrow's Message.fbs.
_HEADER, _DICTIONARY_BATCH, _COMPRESSION = 2, 1, 3


def read_column(data: bytes) -> pa.Table:
    """Arrow expands a compressed batch as it reads it, so the messages are looked at first."""
    messages = list(pa.ipc.MessageReader.open_stream(data))
    if any(map(_is_compressed, messages[1:])):
        raise ValueError("it is compressed")
    reader = pa.ipc.open_stream(data)
    if reader.schema.names != ["values"] or not _is_flat(kind := reader.schema.types[0]):
        raise ValueError("it holds an unknown kind of array")
    if pa.types.is_dictionary(kind) and len(messages) > 3:  # each batch would repeat its entries
        raise ValueError("its parts overlap")
    table = reader.read_all()
    if len(table) > 8 * len(data):
        raise ValueError("it has more rows than bits")
    table.validate(full=True)
    return table


def _is_flat(kind: pa.DataType) -> bool:
    """Other types can name the same bytes many times."""
    kind = kind.value_type if pa.types.is_dictionary(kind) else kind
    return pa.types.is_primitive(kind) or kind in (pa.null(), pa.string(), pa.large_string())


def _is_compressed(message: pa.Message) -> bool:
    """pyarrow does not tell, so this reads the message's FlatBuffer."""
    if message.metadata_version != pa.MetadataVersion.V5:  # older ones say it elsewhere
        return True
    head = message.metadata.to_pybytes()
    batch = _field(head, unpack_from("<I", head)[0], _HEADER)
    if message.type == "dictionary":
        batch = _field(head, batch, _DICTIONARY_BATCH)
    return bool(_field(head, batch, _COMPRESSION))


def _field(head: bytes, table: int, place: int) -> int:
    """Where the table stands that a field of another names, or 0."""
    fields = table - unpack_from("<i", head, table)[0]
    entry = 4 + 2 * place
    if entry >= unpack_from("<H", head, fields)[0]:
        return 0
    offset: int = unpack_from("<H", head, fields + entry)[0]
    return offset and table + offset + int(unpack_from("<I", head, table + offset)[0])
