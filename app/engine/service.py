"""What the editor can ask of its worker: each public method is one request."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import partial, reduce
from typing import Any

from portwire.engine.cache import Cache, cache_folder
from portwire.engine.cells import cell_texts
from portwire.engine.check import Predictions, check
from portwire.engine.cluster import reach
from portwire.engine.context import RunContext
from portwire.engine.details import Analyse, document_details, match_details, row_details
from portwire.engine.evaluation import Evaluation, Flow
from portwire.engine.forecast import Learned, Report
from portwire.engine.job import Job
from portwire.engine.messages import LEARNED
from portwire.engine.problem import BoxFailure, Problem
from portwire.engine.reasons import with_reasons
from portwire.engine.record import Record, record_without_writing
from portwire.engine.schedule import schedule
from portwire.engine.sheets import ConfusionSheet, DocumentsSheet, TableSheet
from portwire.engine.showcase import Showcase
from portwire.engine.status import State, Status
from portwire.engine.topics import topics_of
from portwire.engine.trials import TRIED_ROWS, head_of_file, try_expression
from portwire.engine.views import Details, FilePreview, Gone, SheetInfo, Topic, Trial, View
from portwire.operators.tables.conditions import custom_test
from portwire.operators.tables.row_filters import Tests
from portwire.operators.tagging.label_rows import row_per_label
from portwire.ports.documents import Documents, Field, strings
from portwire.ports.errors import counted
from portwire.ports.pair_table import PairTable
from portwire.ports.schema import ColumnType, Schema, require_role
from portwire.ports.table import Table
from portwire.ports.values import as_table
from portwire.process.model import ROOT, End, Outlet, Process

MOST_LEARNED = 500
SHEETS_ON_SHOW = 8
SUGGESTIONS = 50
PREVIEWED_ROWS = 1000


class Service(Showcase):
    def __init__(self) -> None:
        super().__init__()
        self._cache = Cache(cache_folder())
        self.cluster = ""
        """That of the latest process, which scans of its results use too."""
        self._predictions: Predictions = {}
        self._learned: dict[str, Learned] = {}
        self._last_run: dict[str, Status] = {}
        self._latest: Evaluation | None = None
        """Keeps the values alive that no cache holds, such as those on a left edge."""

    def check(self, job: Job, process: Process) -> Report:
        self.cluster = process.cluster
        return check(process, self._predictions, self._values, self._learned)

    def share_memory(self, job: Job, share: float) -> None:
        """Keep results in only so much of the usual room. Those on show stay."""
        self._cache.share = share
        if share < 1:
            self._latest = None
            self._keep_sheets(SHEETS_ON_SHOW)
        job.afterwards = self._cache.trim

    def run(self, job: Job, process: Process) -> None:
        def work(evaluation: Evaluation) -> None:
            self._last_run = evaluation.statuses
            evaluation.run()

        self._evaluate(job, process, work)

    def report(self, job: Job, process: Process, save: Callable[..., object]) -> object:
        """`save` is the editor's to send, since reports stand above the engine."""
        work = partial(record_without_writing, last_run=self._last_run)
        record: Record = self._evaluate(job, process, work)
        return save(record, runner=job.runner)

    def reach_cluster(self, job: Job, address: str) -> tuple[int, int]:
        """Its workers, and their threads."""
        cluster = reach(address, job.stop)
        return cluster.workers, cluster.threads

    def refresh(self, job: Job, process: Process, names: list[str]) -> None:
        self._evaluate(job, process, partial(Evaluation.refresh, names=names))

    def compute(self, job: Job, process: Process, outlet: Outlet, facet: str = "") -> View | None:
        flow = self._flow(job, process, outlet)
        return self.view(job, flow.key, facet) if flow else None

    def enter(self, job: Job, process: Process, level: str) -> None:
        """Start the rounds on show, so that the next check knows their titles and macros."""
        self._evaluate(job, process, partial(Evaluation.enter, level=level))

    def rows_behind(
        self, job: Job, process: Process, labelled: Outlet, handle: str, row: int, column: int
    ) -> SheetInfo:
        """The rows that one cell of a confusion matrix counts."""
        sheet = self._sheet(handle)
        flow = self._evaluate(job, process, partial(Evaluation.compute, outlet=labelled))
        if not flow or not isinstance(sheet, ConfusionSheet):
            raise Gone
        table = as_table(flow.value)
        cell = {"label": column, "prediction": row}
        wanted = {role: sheet.confusion.classes[place - 1] for role, place in cell.items() if place}
        tests = [
            custom_test(require_role(table.schema, role), "eq", name)
            for role, name in wanted.items()
        ]
        tests += [
            custom_test(require_role(table.schema, role), "is_not_missing", "") for role in cell
        ]
        rows = table.where(Tests(tuple(tests), need_all=True))
        which = " and ".join(f"the {role} '{name}'" for role, name in wanted.items()) or "both"
        return self._hold(
            TableSheet(rows, note=f"{counted(rows.count(job.runner), 'row')} with {which}."), rows
        )

    def details(
        self,
        job: Job,
        handle: str,
        row: int,
        process: Process,
        outlet: Outlet,
        before: Outlet | None,
        model: str,
    ) -> Details:
        """`before` is what fed the box, if these are documents. `model` predicted these rows."""
        sheet = self._sheet(handle)
        if isinstance(sheet, DocumentsSheet):
            flow = before and Evaluation(process, self._cache, stop=job.stop).compute(before)
            earlier = flow.value if flow and isinstance(flow.value, Documents) else None
            return document_details(sheet.documents, earlier, row)
        table = self._table_sheet(handle).table
        if isinstance(table, PairTable):
            return match_details(table, row, self._analyser(process, outlet))
        shown = with_reasons(table.page(row, row + 1), self._values.get(model))
        return row_details(shown, sheet.tile(range(row, row + 1), range(0)).labels[0])

    def topics(self, job: Job, process: Process, name: str) -> list[Topic]:
        """Those of an Extract Topics."""
        tables = [
            self._computed(job, process, Outlet(name, port)) for port in ("sum", "top", "typ")
        ]
        return topics_of(*tables)

    def contexts(self, job: Job, process: Process, holder: str, word: str) -> Details:
        """Of a word that a Process Documents made."""
        from portwire.engine.word_contexts import contexts_of
        from portwire.operators.text.recipe import Recipe

        level = process.levels[holder]
        source = Outlet.of(process.graph_at(level).sources[End(holder, "exa")], level)
        outlets = source, Outlet(holder, "exa"), Outlet(holder, "mod")
        texts, vectors, model = (self._computed(job, process, outlet) for outlet in outlets)
        if as_table(texts).is_from_file and set(vectors.schema.names) >= set(
            Recipe.of(model).columns
        ):
            texts = vectors  # it has the text at hand
        texts = as_table(texts).whole(job.runner).with_blocks(vectors.blocks)
        return contexts_of(word, texts, model, RunContext(job.stop, wanted=()))

    def tokens(self, job: Job, process: Process, holder: str, words: list[str]) -> list[str]:
        """What the steps of a Process Documents call the words that it shows."""
        listed = self._computed(job, process, Outlet(holder, "wor"))
        return list(map(listed.token_of, words))

    def suggestions(self, job: Job, process: Process, outlet: Outlet, column: str) -> list[str]:
        """A column's commonest values, or for numbers some quantiles."""
        flow = self._evaluate(job, process, partial(Evaluation.compute, outlet=outlet))
        if flow is None:
            return []
        if (table := as_table(flow.value)).is_from_file:
            rows = table.page(0, min(table.count_until(1, job.runner), 10_000))
        else:
            rows = table.sample(100_000, job.runner)
        if (found := rows.schema.find(column)) and found.type is ColumnType.LABEL_SET:
            rows = row_per_label(rows, found, job.runner)
        values = rows.series(column).dropna()
        if values.dtype.kind in "ifM" and values.nunique() > 12:
            common = values.quantile(
                [0, 0.25, 0.5, 0.75, 0.9, 0.99, 1], interpolation="nearest"
            ).drop_duplicates()
        else:
            counts = values.value_counts()
            common = counts[counts > 0].index[:SUGGESTIONS].to_series()
            common = common.sort_values() if values.dtype.kind in "ifM" else common
        return [text for text in cell_texts(common, None) if text and len(text) < 200]

    def preview_file(self, job: Job, process: Process, name: str) -> FilePreview:
        said = RunContext()
        table = head_of_file(process, name, said)
        preview = FilePreview(guesses=said.guesses, problems=tuple(said.warnings))
        if table is None:
            return preview
        head = table.page(0, PREVIEWED_ROWS)
        return replace(preview, sheet=self._hold(TableSheet(head), head), schema=head.schema)

    def try_expression(
        self,
        job: Job,
        process: Process,
        rows: Outlet | Schema,
        text: str,
        earlier: list[tuple[str, str]],
    ) -> Trial | None:
        """On the first rows at a port. With only a schema, it finds errors but no values."""
        if isinstance(rows, Schema):
            return try_expression(text, earlier, Table.outline(rows), process.macros)
        flow = self._evaluate(job, process, partial(Evaluation.compute, outlet=rows))
        return flow and try_expression(
            text, earlier, as_table(flow.value).page(0, TRIED_ROWS), process.macros
        )

    def _flow(self, job: Job, process: Process, outlet: Outlet) -> Flow | None:
        """Raises the first error on the way. None if nothing reaches the port."""

        def work(evaluation: Evaluation) -> tuple[Flow | None, list[Problem]]:
            return evaluation.compute(outlet), evaluation.problems

        found: tuple[Flow | None, list[Problem]] = self._evaluate(job, process, work)
        flow, problems = found
        for problem in problems if flow is None else ():
            if problem.severity == "error":
                raise BoxFailure(problem)
        return flow

    def _computed(self, job: Job, process: Process, outlet: Outlet) -> Any:
        if flow := self._flow(job, process, outlet):
            return flow.value
        raise Gone

    def _evaluate(self, job: Job, process: Process, work: Callable[[Evaluation], Any]) -> Any:
        def observe(status: Status) -> None:
            if status.state is State.DONE:  # its ports can be looked at while the run goes on
                self._values.update(
                    {
                        f.key: f.value
                        for at, f in evaluation.flows.items()
                        if at.node == status.operator
                    }
                )
            job.tell(status)

        self.cluster = job.cluster = process.cluster
        evaluation = self._latest = Evaluation(
            process, self._cache, observe, job.stop, counts_files=False
        )
        job.afterwards = evaluation.keep_on_disk
        try:
            outcome = work(evaluation)
        finally:
            is_news = any(self._learned.get(key) != new for key, new in evaluation.learned.items())
            recent = list((self._learned | evaluation.learned).items())[-MOST_LEARNED:]
            self._learned = dict(recent)
            if is_news:
                job.tell(LEARNED)
        self._values.update({flow.key: flow.value for flow in evaluation.flows.values()})
        evaluation.report_rows()
        return outcome

    def _analyser(self, process: Process, outlet: Outlet) -> Analyse | None:
        """The text steps of the nearest Process Documents upstream."""
        plan = schedule(process.graph, ROOT)
        origin = plan.origin(outlet)
        upstream = plan.needed_for([origin.node] if origin else [])
        holders = [
            n
            for n, step in plan.steps.items()
            if n in upstream and step.node.operator == "process_documents"
        ]

        def analyse(words: list[str]) -> list[list[str]]:
            documents = Documents.of([strings(words)], [Field("text")], len(words))
            evaluation = Evaluation(process, self._cache)
            results = evaluation.run_inside(holders[-1], {"doc": documents})
            processed: Documents = reduce(Documents.beside, results.values())
            return processed.tokens()

        return analyse if holders else None
