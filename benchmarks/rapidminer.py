"""How many public RapidMiner processes open with nothing unsupported, and what blocks the rest.

python benchmarks/rapidminer.py FOLDER [--why REGEX]
"""

import argparse
import re
from collections import Counter
from pathlib import Path

import portwire
from portwire.engine.import_coverage import classes_of, coverage_of

SHOWN = 30


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="it has a folder of processes for each author")
    parser.add_argument("--why", help="list the reasons for the classes that match this")
    arguments = parser.parse_args()
    paths = sorted(p for p in arguments.folder.rglob("*") if p.suffix in (".rmp", ".xml"))
    coverages = [coverage_of(portwire.load(path)) for path in paths]
    blockers = [classes_of(coverage.unsupported) for coverage in coverages]
    whole = [coverage for coverage in coverages if not coverage.unsupported]
    exact = sum(not coverage.approximate for coverage in whole)
    boxes = sum(len(coverage.operators) for coverage in coverages)
    blocked_boxes = sum(len(coverage.unsupported) for coverage in coverages)
    print(f"Nothing unsupported: {len(whole)} of {len(paths)} ({len(whole) / len(paths):.1%})")
    print(f"Of those, nothing approximate: {exact}")
    print(f"Supported boxes: {1 - blocked_boxes / boxes:.1%} of {boxes:,}")
    alone = Counter(names[0] for names in blockers if len(names) == 1)
    print("\nfiles  alone  class")
    for name, files in Counter(name for names in blockers for name in names).most_common(SHOWN):
        print(f"{files:5}  {alone[name]:5}  {name}")
    if arguments.why:
        reasons = Counter(
            reason
            for coverage in coverages
            for reason in {f"{node.imported_as}: {node.obstacle}" for node in coverage.unsupported}
            if re.match(arguments.why, reason)
        )
        print("\nfiles  reason")
        for reason, files in reasons.most_common():
            print(f"{files:5}  {reason}")


if __name__ == "__main__":
    main()
