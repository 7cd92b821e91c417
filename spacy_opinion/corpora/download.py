"""Files from GitHub at a fixed commit."""

from queue import Empty, SimpleQueue
from threading import Thread
from urllib.parse import quote

import requests

from ..errors import OpinionError

FILES_URL = "https://raw.githubusercontent.com"
ARCHIVES_URL = "https://codeload.github.com"
_SECONDS_TO_ANSWER = 6
_SECONDS_OF_SILENCE = 30


class UnreachableError(OpinionError):
    """The public text could not be downloaded. Text that fails its checksum is another matter."""


def download(repository: str, commit: str, path: str, base_url: str | None) -> bytes:
    """One file of the repository or, for an empty path, all of it as a zip archive."""
    if path:
        url = f"{(base_url or FILES_URL).rstrip('/')}/{repository}/{commit}/{quote(path)}"
    else:
        url = f"{(base_url or ARCHIVES_URL).rstrip('/')}/{repository}/zip/{commit}"
    try:
        with _request(url) as response:
            if not response.ok:
                raise UnreachableError(f"Cannot download {url} (HTTP {response.status_code}).")
            return response.content
    except requests.RequestException as error:
        raise UnreachableError(f"Cannot download {url} ({type(error).__name__}).") from None


def _request(url: str) -> requests.Response:
    # A timeout of requests leaves out the name lookup, and starts again for each address. Behind
    # a firewall that adds up to minutes, so the deadline is kept from outside.
    answers: SimpleQueue[requests.Response | Exception] = SimpleQueue()

    def ask() -> None:
        try:
            answers.put(requests.get(url, stream=True, timeout=_SECONDS_OF_SILENCE))
        except Exception as error:
            answers.put(error)

    Thread(target=ask, daemon=True).start()
    try:
        answer = answers.get(timeout=_SECONDS_TO_ANSWER)
    except Empty:
        raise requests.Timeout from None
    if isinstance(answer, Exception):
        raise answer
    return answer
