"""What the checks share: the binary's path, and the count of results."""

import sys
from pathlib import Path

if len(sys.argv) != 2:
    sys.exit(f"usage: {sys.argv[0]} CONSOLE")

CONSOLE = str(Path(sys.argv[1]).resolve())
REPOSITORY = Path(__file__).resolve().parents[2]
_results = []


def expect(holds, what):
    _results.append(bool(holds))
    if not holds:
        print(f"FAIL {what}")


def finish():
    failed = _results.count(False)
    print(f"{len(_results) - failed} passed, {failed} failed")
    sys.exit(1 if failed or not _results else 0)
