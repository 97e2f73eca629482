"""Asking a MediaWiki API for pages by its rules: one request at a time, and waiting when told."""

import gzip
import json
import math
import time
import zlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from http.client import HTTPException
from typing import Any
from urllib.error import HTTPError
from urllib.parse import urlencode
from urllib.request import HTTPRedirectHandler, Request, build_opener

from portwire.ports.errors import PortwireError

TITLES_AT_ONCE = 20
"""The most introductions in one answer. Whole articles come one an answer, by continuation."""
LONGEST_QUERY = 6000
ATTEMPTS = 5
LEAST_WAIT = 5.0
LONGEST_WAIT = 120.0
LARGEST_ANSWER = 32 << 20
MOST_CONTINUATIONS = 100
BUSY_STATUSES = (429, 500, 502, 503, 504)
BUSY_CODES = ("maxlag", "ratelimited", "readonly")
Page = dict[str, Any]


class _Busy(Exception):
    def __init__(self, cause: str, retry_after: str | None = None) -> None:
        super().__init__(cause)
        self.retry_after = retry_after


class _StayOnHost(HTTPRedirectHandler):
    def redirect_request(self, *arguments: Any, **named: Any) -> None:
        return None


@dataclass(frozen=True)
class Wiki:
    address: str
    user_agent: str
    heed_stop: Callable[[], None]

    def pages(self, titles: Sequence[str], only_introduction: bool) -> dict[str, Page]:
        """By each title as it was asked for, the page to which it leads."""
        query = {
            "action": "query",
            "format": "json",
            "maxlag": "5",
            "prop": "extracts|info|pageprops",
            "explaintext": "1",
            "exlimit": "max" if only_introduction else "1",
            "inprop": "url",
            "ppprop": "disambiguation",
            "redirects": "1",
            "converttitles": "1",
            "titles": "|".join(titles),
        } | ({"exintro": "1"} if only_introduction else {})
        pages: dict[str, Page] = {}
        leads_to: dict[str, str] = {}
        try:
            for part in self._parts(query):
                for kind in ("normalized", "converted", "redirects"):
                    leads_to |= {step["from"]: step["to"] for step in part.get(kind, ())}
                found = part.get("pages", ())
                for page in found.values() if isinstance(found, dict) else found:
                    pages.setdefault(page["title"], {}).update(page)
        except (KeyError, TypeError, AttributeError):
            raise self._no_api() from None
        return {title: pages.get(_final(title, leads_to), {"invalid": ""}) for title in titles}

    def _parts(self, query: Mapping[str, str]) -> Iterator[dict[str, Any]]:
        continuation: dict[str, Any] = {}
        for _ in range(MOST_CONTINUATIONS):
            answer = self._patiently({**query, **continuation})
            yield answer["query"]
            if "batchcomplete" in answer or not (continuation := answer.get("continue", {})):
                return
        raise PortwireError(f"The answer of '{self.address}' does not end. Try again later.")

    def _patiently(self, query: Mapping[str, Any]) -> dict[str, Any]:
        attempt = 0
        while True:
            self.heed_stop()
            try:
                return self._answer(query)
            except _Busy as busy:
                wait = max(LEAST_WAIT * 2**attempt, _seconds(busy.retry_after))
                if (attempt := attempt + 1) == ATTEMPTS or wait > LONGEST_WAIT:
                    raise PortwireError(
                        f"'{self.address}' is busy or limits requests ({busy}). Try again in "
                        f"{math.ceil(wait / 60):,} min, and fill in 'Contact' if you have not.",
                    ) from None
            until = time.monotonic() + wait
            while time.monotonic() < until:
                self.heed_stop()
                time.sleep(0.05)

    def _answer(self, query: Mapping[str, Any]) -> dict[str, Any]:
        headers = {"User-Agent": self.user_agent, "Accept-Encoding": "gzip"}
        try:
            request = Request(f"{self.address}?{urlencode(query)}", headers=headers)
            with build_opener(_StayOnHost).open(request, timeout=30) as response:
                is_packed = response.headers.get("Content-Encoding") == "gzip"
                body = (gzip.GzipFile(fileobj=response) if is_packed else response).read(
                    LARGEST_ANSWER
                )
                if response.length and len(body) < LARGEST_ANSWER:
                    raise _Busy("the connection broke off")
        except HTTPError as error:
            error.close()
            if error.code in BUSY_STATUSES:
                raise _Busy(f"HTTP {error.code}", error.headers.get("Retry-After")) from None
            raise PortwireError(
                f"'{self.address}' answers with HTTP {error.code}. Check the language or the "
                "address, and fill in 'Contact'."
            ) from None
        except (TimeoutError, ConnectionResetError, EOFError):
            raise _Busy("the connection broke off") from None
        except (OSError, HTTPException, ValueError, zlib.error) as error:
            raise PortwireError(
                f"'{self.address}' cannot be reached: {getattr(error, 'reason', error)}. Check "
                "the connection, and the language or the address."
            ) from None
        try:
            answer: dict[str, Any] = json.loads(body)
        except (ValueError, RecursionError):
            raise self._no_api() from None
        if fault := answer.get("error"):
            if fault["code"] in BUSY_CODES:
                raise _Busy(fault["code"], response.headers.get("Retry-After"))
            reason = str(fault.get("info", fault["code"]))[:200].rstrip(".")
            raise PortwireError(f"'{self.address}' refuses: {reason}. Check the titles.")
        return answer

    def _no_api(self) -> PortwireError:
        return PortwireError(
            f"'{self.address}' does not answer as a MediaWiki API does. Check the address, and "
            "whether your network wants you to sign in."
        )


def batches(titles: Sequence[str]) -> Iterator[list[str]]:
    """Few and short enough for one address."""
    batch: list[str] = []
    for title in titles:
        is_long = len(urlencode({"": "|".join([*batch, title])})) > LONGEST_QUERY
        if batch and (is_long or len(batch) == TITLES_AT_ONCE):
            yield batch
            batch = []
        batch.append(title)
    if batch:
        yield batch


def _final(title: str, leads_to: Mapping[str, str]) -> str:
    for _ in leads_to:  # redirects may go in a circle
        title = leads_to.get(title, title)
    return title


def _seconds(retry_after: str | None) -> float:
    """The header holds seconds or a date."""
    if retry_after and retry_after.strip().isdecimal():
        return min(float(retry_after), 1e9)
    try:
        return (parsedate_to_datetime(retry_after or "") - datetime.now(UTC)).total_seconds()
    except (ValueError, TypeError):
        return 0
