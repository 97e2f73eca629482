"""Fetching a file by its URL."""

import io

from portwire.operators.addresses import HIDDEN, without_password
from portwire.ports.errors import PortwireError

LARGEST_DOWNLOAD = 4 << 30
PIECE = 1 << 20


def download(url: str) -> bytes:
    from http.client import HTTPException
    from urllib.parse import quote
    from urllib.request import (
        HTTPDefaultErrorHandler,
        HTTPErrorProcessor,
        HTTPHandler,
        HTTPRedirectHandler,
        HTTPSHandler,
        OpenerDirector,
        ProxyHandler,
        Request,
        UnknownHandler,
    )

    if not url.lower().startswith(("http:", "https:")) or HIDDEN in without_password(url):
        raise PortwireError(
            "Only http and https addresses without a password can be read. "
            "Download the file instead.",
            "file",
        )
    opener = OpenerDirector()  # without the handlers for ftp and files, which a redirect could name
    for handler in (
        ProxyHandler,
        UnknownHandler,
        HTTPHandler,
        HTTPSHandler,
        HTTPDefaultErrorHandler,
        HTTPRedirectHandler,
        HTTPErrorProcessor,
    ):
        opener.add_handler(handler())
    try:
        with opener.open(
            Request(quote(url, "%/:=&?~#+!$,;'@()*[]"), headers={"User-Agent": "Portwire"}),
            timeout=30,
        ) as response:
            data = io.BytesIO()
            while (response.length or 0) + data.tell() <= LARGEST_DOWNLOAD and (
                piece := response.read(PIECE)
            ):
                data.write(piece)
            if (response.length or 0) + data.tell() > LARGEST_DOWNLOAD:
                raise ValueError(f"it is over {LARGEST_DOWNLOAD >> 30} GB")
            if response.length:
                raise ValueError("the connection broke off")
            return data.getvalue()
    except (OSError, HTTPException, ValueError) as error:
        raise PortwireError(
            f"'{url}' cannot be fetched: {error}. Check the address and the connection.", "file"
        ) from None
