"""Running text steps while following where in the source each token stands.

The steps know nothing of this, so it costs nothing unless someone looks.
"""

from dataclasses import replace
from difflib import SequenceMatcher

import numpy as np
import pyarrow.compute as pc
import regex

from portwire.operators.contract import Context
from portwire.operators.kernel import kernel
from portwire.operators.replaying import operator_of
from portwire.operators.text.character_grams import gram_places
from portwire.operators.text.generate_n_grams import GenerateNGrams
from portwire.operators.text.join_phrases import JoinPhrases
from portwire.operators.text.n_grams import run_members
from portwire.operators.text.sequences import joined
from portwire.ports.documents import Documents, as_bytes, compose
from portwire.ports.model import FittedStep, Model
from portwire.ports.table import Array

_CHARACTER, _WORD_OR_SIGN = regex.compile(r"\X"), regex.compile(r"\w+|\W")
Traced = tuple[Documents, Array]
"""Documents, and a row for each token: its first byte in the source, and the one after its last."""


def traced(documents: Documents, steps: Model, context: Context) -> Traced:
    """From text that is not yet split to compacted tokens. Bytes count as `as_bytes` gives them."""
    source, edges = as_bytes(documents.vocabulary)
    spans = np.column_stack([edges[:-1], edges[1:]])
    for step in steps.steps:
        documents, spans = _after(step, documents, spans, source, context)
    return _compacted(documents, spans)


def _after(
    step: FittedStep, before: Documents, spans: Array, source: Array, context: Context
) -> Traced:
    operator = operator_of(step)
    if isinstance(operator, JoinPhrases | GenerateNGrams):
        before, spans = _compacted(before, spans)
    if isinstance(operator, JoinPhrases):
        after, first = joined(before, operator.sequences)
        return after, _stretches(spans, first, np.append(first, len(spans))[1:] - 1)
    if isinstance(operator, GenerateNGrams) and operator.unit == "terms":
        members = run_members(before.offsets, operator.max_length)
        return operator.apply(before, context), _stretches(spans, *members)

    # With each token as a document of its own, the result tells which pieces came from which.
    pieces: Documents = operator.replay(before.singly(), step, context)
    after = replace(
        pieces, count=before.count, fields=before.fields, offsets=pieces.offsets[before.offsets]
    )
    if pieces.ids is before.ids:
        return after, spans
    before = before.settled()
    if isinstance(operator, GenerateNGrams):
        places = _places_of_grams(operator, before, pieces)
    else:
        places = np.empty((len(pieces.ids), 2), np.int64)
        wholes, parts = as_bytes(before.vocabulary), as_bytes(pieces.settled().vocabulary)
        _locate(*wholes, before.ids, *parts, pieces.ids, pieces.offsets, places)
    return after, _in_source(places, pieces.offsets, before, spans, source)


def _compacted(documents: Documents, spans: Array) -> Traced:
    is_there = pc.not_equal(documents.vocabulary, "").fill_null(False)
    kept = is_there.to_numpy(zero_copy_only=False)[documents.ids]
    return documents.compacted(), spans.compress(kept, axis=0)


def _stretches(spans: Array, first: Array, last: Array) -> Array:
    return np.column_stack([spans[first, 0], spans[last, 1]])


def _places_of_grams(settings: GenerateNGrams, before: Documents, pieces: Documents) -> Array:
    choices = settings.lengths, settings.word_edges, settings.keep_terms
    places, first_grams = gram_places(before.vocabulary, *choices)
    shifts = np.repeat(first_grams[before.ids] - pieces.offsets[:-1], np.diff(pieces.offsets))
    with_edges: Array = places[np.arange(len(shifts)) + shifts].astype(np.int64)
    return (with_edges - int(settings.word_edges)).clip(0)


def _in_source(
    places: Array, offsets: Array, wholes: Documents, spans: Array, source: Array
) -> Array:
    """From the places of pieces within their tokens to places in the source."""
    words = wholes.vocabulary.fill_null("")
    for token in np.flatnonzero(_reshaped(*as_bytes(words), wholes.ids, source, spans)):
        written = source[slice(*spans[token])].tobytes().decode(errors="replace")
        changed, original = _aligned(written, words[wholes.ids[token]].as_py())
        own = places[offsets[token] : offsets[token + 1]]
        own[:, 0] = original[changed.searchsorted(own[:, 0], "right") - 1]
        own[:, 1] = original[changed.searchsorted(own[:, 1]).clip(max=len(changed) - 1)]
    counts = np.diff(offsets)
    places += np.repeat(spans[:, :1], counts, axis=0)
    np.minimum(places, np.repeat(spans[:, 1:], counts, axis=0), out=places)
    return places


def _aligned(written: str, changed: str) -> tuple[Array, Array]:
    """The bytes at which the same characters start in both texts.

    Cases and accents change their sizes, and a step may have rewritten whole stretches.
    """
    sizes = [(0, 0)]
    for own, other, is_same in _compared(changed, written):
        if not is_same:
            sizes.append((len(own.encode()), len(other.encode())))
            continue
        position = 0
        for character in _CHARACTER.findall(other):
            forms = [compose(form) for form in (character, character.lower(), character.upper())]
            form = next((form for form in forms if own.startswith(form, position)), forms[0])
            position += len(form)
            sizes.append((len(form.encode()), len(character.encode())))
    in_changed, in_written = np.cumsum(sizes, axis=0).T
    return in_changed, in_written


def _compared(changed: str, written: str) -> list[tuple[str, str, bool]]:
    """Both texts in stretches side by side, and whether each is the same but for case."""
    if _folded(written).startswith(_folded(changed)):  # as a stem mostly is
        return [(changed, written, True)]
    ours, theirs = _WORD_OR_SIGN.findall(changed), _WORD_OR_SIGN.findall(written)
    matcher = SequenceMatcher(None, list(map(_folded, ours)), list(map(_folded, theirs)))
    return [
        ("".join(ours[a:b]), "".join(theirs[c:d]), change == "equal")
        for change, a, b, c, d in matcher.get_opcodes()
    ]


def _folded(text: str) -> str:
    return compose(text.casefold())


@kernel
def _reshaped(words: Array, edges: Array, ids: Array, source: Array, spans: Array) -> Array:
    """For each token, whether it has a character that is not where it is in the source."""
    is_reshaped = np.zeros(len(ids), np.bool_)
    for token, word in enumerate(ids):
        own, written = (
            words[edges[word] : edges[word + 1]],
            source[spans[token, 0] : spans[token, 1]],
        )
        for byte in range(min(len(own), len(written))):
            # The first two bits tell ASCII (0 and 1), following bytes and leading ones apart.
            is_reshaped[token] |= max(own[byte] >> 6, 1) != max(written[byte] >> 6, 1)
            is_reshaped[token] |= own[byte] < 128 and own[byte] | 32 != written[byte] | 32
    return is_reshaped


@kernel
def _locate(
    wholes: Array,
    whole_edges: Array,
    whole_ids: Array,
    parts: Array,
    part_edges: Array,
    part_ids: Array,
    offsets: Array,
    places: Array,
) -> None:
    """Search each token for its pieces in turn. One that the step rewrote gets an empty place."""
    for token, whole in enumerate(whole_ids):
        begin, end = whole_edges[whole], whole_edges[whole + 1]
        reached = begin
        for piece in range(offsets[token], offsets[token + 1]):
            first = part_edges[part_ids[piece]]
            size = part_edges[part_ids[piece] + 1] - first
            places[piece, 0] = places[piece, 1] = reached - begin
            for start in range(reached, end - size + 1):
                equal = 0
                while equal < size and wholes[start + equal] == parts[first + equal]:
                    equal += 1
                if equal == size:
                    reached = start + size
                    places[piece, 0], places[piece, 1] = start - begin, reached - begin
                    break
