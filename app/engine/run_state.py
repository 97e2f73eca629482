"""What all rounds of one evaluation share, on this machine or on a cluster's worker."""

from __future__ import annotations

import threading
from collections import defaultdict
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import psutil

from portwire.engine.context import Memo, RunContext
from portwire.engine.frame import Frame, kept_name
from portwire.engine.news_collector import NewsCollector
from portwire.engine.preparing import prepare
from portwire.engine.readings import readings_of
from portwire.operators.contract import Operator
from portwire.operators.parameters import file_parameters
from portwire.ports.errors import PortwireError
from portwire.ports.runner import StaysHere
from portwire.process.model import Node, Process


@dataclass
class Run(NewsCollector):
    process: Process
    stop: threading.Event
    may_write: bool = False
    caches: bool = True
    runs_processes: Any = None
    memo: Memo = field(default_factory=Memo)
    seconds: defaultdict[str, float] = field(default_factory=lambda: defaultdict(float))
    room: int = field(default_factory=lambda: psutil.virtual_memory().available // 4)
    """The bytes that results may still take while they wait for a later round."""
    stand_ins: Mapping[str, Operator] | None = None
    """Only on a cluster: for operators that read a file, those that hold its content."""

    def context(self, name: str, operator: Operator, frame: Frame, **more: Any) -> RunContext:
        process = self.process
        return RunContext(
            self.stop,
            cluster=process.cluster,
            key=name,
            seed=frame.seed_for(operator, process),
            shared=self.memo,
            runs_processes=self.runs_processes,
            recalled=frame.kept.get(kept_name(operator)) if operator.recalls else None,
            folder=process.folder,
            may_write=self.may_write,
            allows_scripts=process.allows_scripts,
            caches=self.caches,
            **more,
        )

    def prepared(self, node: Node, frame: Frame) -> Operator:
        """A cluster's worker sends the round back if it needs the user's disk or network."""
        operator = prepare(frame.node(node), frame.macros, self.process.folder)
        if self.stand_ins is not None:
            operator = self.stand_ins.get(repr(operator), operator)
            paths = (getattr(operator, name) for name in file_parameters(type(operator)))
            if any(paths) or operator.is_volatile:
                raise StaysHere
        return operator

    def for_cluster(self, nodes: Iterable[Node], frame: Frame, holder: RunContext) -> Run:
        """Raises `StaysHere` if one of the boxes cannot run there."""
        stand_ins = {}
        for node in nodes:
            if (kind := node.kind) and (kind.stays_here or kind.writes or kind.may_write):
                raise StaysHere
            if kind and kind.without_files is not Operator.without_files:
                with suppress(PortwireError):  # as when a round decides on the file
                    operator, said = self.prepared(node, frame), RunContext()
                    holder.read |= readings_of(operator)
                    stand_ins[repr(operator)] = operator.without_files(said)
                    holder.hear_from(node.name, said.warnings)
        return replace(self, stand_ins=stand_ins)

    def __reduce__(self) -> tuple[Any, ...]:
        """The rest of the process, where passwords may stand, stays at home."""
        seed, folder = self.process.seed, str(self.process.folder)
        return _arrived, (seed, folder, self.stop, self.memo, self.stand_ins)

    def news(self) -> dict[str, float]:
        told, self.seconds = self.seconds, defaultdict(float)
        return told.copy()

    def hear(self, news: dict[str, float]) -> None:
        for name, seconds in news.items():
            self.seconds[name] += seconds


def _arrived(
    seed: int, folder: str, stop: threading.Event, memo: Memo, stand_ins: Mapping[str, Operator]
) -> Run:
    return Run(Process(seed=seed, folder=Path(folder)), stop, memo=memo, stand_ins=stand_ins)
