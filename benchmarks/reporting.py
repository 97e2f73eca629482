"""Timing, and printing each figure beside its target."""

import sys
import time


def best_of(rounds, function, *arguments):
    times = []
    for _ in range(rounds):
        started = time.perf_counter()
        result = function(*arguments)
        times.append(time.perf_counter() - started)
    return min(times), result


def report_ratio(work, seconds, peer_seconds, target):
    ratio = peer_seconds / seconds
    verdict = "" if ratio >= target else "  MISSED"
    print(
        f"{work:<62} {seconds:6.2f} s  peer {peer_seconds:6.2f} s  {ratio:5.1f}×"
        f"  (at least {target}×){verdict}",
        flush=True,
    )


def report(work, figure, unit, most):
    verdict = "" if figure <= most else "  MISSED"
    print(f"{work:<62} {figure:6.3g} {unit}  (at most {most} {unit}){verdict}", flush=True)


def main(*benchmarks):
    """Run those named on the command line, or all."""
    for benchmark in benchmarks:
        if benchmark.__name__ in sys.argv[1:] or len(sys.argv) == 1:
            benchmark()
