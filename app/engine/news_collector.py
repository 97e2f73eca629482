"""What chunks say on a cluster must still reach the user."""

from typing import Any


class NewsCollector:
    """Part of `shared` that collects what chunks say. Its copy on a worker sends that home."""

    def news(self) -> Any:
        raise NotImplementedError

    def hear(self, news: Any) -> None:
        raise NotImplementedError
