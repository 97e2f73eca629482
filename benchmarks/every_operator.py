"""Every operator in the editor, on the command line and in Python, beside its plain equivalent.

Each case runs on a small and a ten times larger input, made afresh from the seed. A route's time
includes reading that input. The ratio and the growth are those of the operator alone, in Python.
An operator's further cases vary its settings, or grow in columns, values, classes or rounds, and
run in Python only.
"""

import argparse
import gc
import os
import time
import traceback
import warnings
from dataclasses import dataclass, field

from corpora import SCRATCH
from operator_cases import all_cases
from operator_cases.case import Case
from operator_cases.data import Draw
from routes import InEditor, in_python, on_command_line

from portwire.ports.table import Table

ROUTES = ("editor", "command", "python")
HEAVY = ("text", "exploring", "similarity", "tagging", "multilabel")
LEARNERS = ("learning", "clustering")
REPEAT_SECONDS = 0.25
"""A quick job is repeated for about so long. The best time counts: fresh memory is slow."""
UNFELT_SECONDS = 0.01
"""A smaller miss is none. Any box costs the engine a few milliseconds."""
WORST = 15


@dataclass
class Timing:
    """Each list has the small input's figure, then the large one's."""

    case: Case
    routes: dict[str, list[float]] = field(default_factory=dict)
    own: list[float] = field(default_factory=list)
    peer: list[float] = field(default_factory=list)
    rows: list[int | None] = field(default_factory=list)
    remark: str = ""
    faults: list[str] = field(default_factory=list)

    @property
    def target(self):
        return 0.5 if self.case.group in HEAVY else 1.1 if self.case.group in LEARNERS else 1.2

    @property
    def ratio(self):
        return self.own[1] / self.peer[1]

    @property
    def seconds_over(self):
        return self.own[1] - self.target * self.peer[1]

    @property
    def growth(self):
        return self.own[1] / self.own[0]

    @property
    def outgrows_job(self):
        """Caches and logarithms add a little to any job's growth, the peer's too."""
        due = max(10**self.case.power, self.peer[1] / self.peer[0])
        return self.own[1] > 1.5 * due * self.own[0] + UNFELT_SECONDS


def timed_in_python(timing, draws, clock):
    case = timing.case

    def theirs(arguments):
        started = clock()
        result = case.peer(*arguments)
        return clock() - started, result

    in_python(case.process(draws[0]), clock)  # imports and compiling
    theirs(case.arguments(draws[0]))
    for draw in draws:
        process, arguments, turns = case.process(draw), case.arguments(draw), []
        gc.collect()
        while len(turns) < 5 and sum(whole + peer for whole, _, peer in turns) < REPEAT_SECONDS:
            (*times, result), (peer, expected) = in_python(process, clock), theirs(arguments)
            turns.append((*times, peer))
        whole, own, peer = map(min, zip(*turns, strict=True))
        timing.routes.setdefault("python", []).append(whole)
        timing.own.append(own)
        timing.peer.append(peer)
        timing.rows.append(len(result) if isinstance(result, Table) else None)
        timing.remark = case.same(result, expected) or "equal"


def timed_elsewhere(timing, draws, route, run):
    for place, draw in enumerate(draws):
        seconds, rows = run(timing.case.process(draw))
        timing.routes.setdefault(route, []).append(seconds)
        if timing.rows[place:] and None not in (rows, timing.rows[place]):
            assert rows == timing.rows[place], f"{rows:,} rows, not {timing.rows[place]:,}"


def measured(case, draws, runners, clock):
    timing = Timing(case)
    for route, run in runners.items():
        try:
            if route == "python":
                timed_in_python(timing, draws, clock)
            else:
                timed_elsewhere(timing, draws, route, run)
        except Exception as error:
            place = traceback.extract_tb(error.__traceback__)[-1]
            timing.faults.append(f"{route}: {error!r:.300} in {place.name}")
    return timing


def milliseconds(times):
    return "".join(f"{1000 * seconds:7.0f}" for seconds in times).ljust(14)


def line(timing, size):
    text = f"{timing.case.title:<40}{size:>10,}"
    text += "".join(f" {milliseconds(timing.routes.get(route, []))}" for route in ROUTES)
    if len(timing.own) == 2:
        text += f" {1000 * timing.own[1]:8.1f}{1000 * timing.peer[1]:8.1f}"
        text += f"{timing.ratio:8.2f}" if timing.ratio < 100 else "   > 100"
        text += f"{timing.growth:7.1f}  {timing.remark}"
    return "\n".join([text, *(f"    FAILED in {fault}" for fault in timing.faults)])


def print_worst(timings):
    compared = [timing for timing in timings if len(timing.own) == 2]
    misses = [timing for timing in compared if timing.seconds_over > UNFELT_SECONDS]
    print(f"\n{len(misses)} of {len(compared)} compared cases miss their target.")
    for timing in sorted(misses, key=lambda timing: -timing.seconds_over)[:WORST]:
        print(
            f"  {timing.case.title:<40}{timing.ratio:8.2f} times the peer's time (at most "
            f"{timing.target}), {1000 * timing.seconds_over:.0f} ms too long"
        )
    growing = [f"{t.case.title} ({t.growth:.0f} times)" for t in compared if t.outgrows_job]
    print(f"Growing faster than the job: {'; '.join(growing) or 'none'}")
    for route in ROUTES[:2]:
        added = sorted(
            (times[-1] - timing.routes["python"][1], timing.case.title)
            for timing in compared
            if len(times := timing.routes.get(route, [])) == 2
        )
        if added:
            most = "; ".join(f"{title} {seconds:.2f} s" for seconds, title in added[:-6:-1])
            print(f"The {route} adds a median of {added[len(added) // 2][0]:.2f} s. Most: {most}")
    print(f"Failed: {'; '.join(t.case.title for t in timings if t.faults) or 'none'}")


def arguments(cases):
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="operators' keys, groups, or routes; else all")
    parser.add_argument("--seed", type=int, default=time.time_ns() % 100_000)
    parser.add_argument("--scale", type=float, default=1, help="multiplies all sizes")
    parser.add_argument("--cpu", action="store_true", help="CPU time in Python, for a busy machine")
    given = parser.parse_intermixed_args()
    known = {*ROUTES, *(name for case in cases for name in (case.key, case.group))}
    if unknown := set(given.names) - known:
        parser.error(f"no operator, group or route is called {', '.join(sorted(unknown))}")
    return given


def main():
    given = arguments(cases := all_cases())
    os.environ.update(PORTWIRE_STATE_DIR=SCRATCH.name, PORTWIRE_CACHE_DIR=os.devnull)
    warnings.simplefilter("ignore")  # the peers', such as that a net stops after two passes
    routes = set(given.names) & set(ROUTES) or set(ROUTES)
    names = set(given.names) - routes
    editor = InEditor() if "editor" in routes else None
    runners = {"python": None, "command": on_command_line, "editor": editor}
    draws = [Draw(given.seed, given.scale / 10), Draw(given.seed, given.scale)]
    clock, timings = time.process_time if given.cpu else time.perf_counter, []
    print(f"Seed {given.seed}. Times in ms; a route's on the small input, then on the large one.")
    heads = "".join(f"{route:>15}" for route in ROUTES)
    print(f"{'size':>50}{heads}    alone    peer   ratio growth  outputs")
    for case in cases:
        is_first = all(timing.case.key != case.key for timing in timings)
        chosen = {r: run for r, run in runners.items() if r in routes and (is_first or not run)}
        if not chosen or (names and not names & {case.key, case.group}):
            continue
        if editor and timings and (timings[-1].case.group != case.group or timings[-1].faults):
            editor.close_tab()
        timings.append(measured(case, draws, chosen, clock))
        print(line(timings[-1], max(data.size_in(draws[1]) for data in case.data)), flush=True)
    if editor:
        editor.close_tab()
    print_worst(timings)
    return any(timing.faults for timing in timings)


if __name__ == "__main__":
    raise SystemExit(main())
