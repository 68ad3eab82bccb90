"""Times Sillage and exmol on the same job, one after the other: `compare.py DATA_FOLDER`."""

import json
import os
import statistics
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).parent
# ru_maxrss counts bytes on macOS, and kibibytes elsewhere.
RSS_BYTES = 1 if sys.platform == "darwin" else 1024


@dataclass
class Measurement:
    molecules: int
    seconds: float
    cpu_seconds: float
    megabytes: float


def measure(command: list[str | Path]) -> Measurement:
    """Runs a command that prints JSON. Its own `seconds`, if it gives any, replace the wall time."""
    start = time.perf_counter()
    child = subprocess.Popen(command, stdout=subprocess.PIPE)
    assert child.stdout
    report = json.load(child.stdout)
    _, _, usage = os.wait4(child.pid, 0)
    seconds = report.get("seconds", time.perf_counter() - start)
    return Measurement(report["molecules"], seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss * RSS_BYTES / 1e6)


def main(data: Path) -> None:
    job = [HERE.parent / "target/release/sillage", "run", HERE / "explain.rhai", "--format", "json"]
    runs = [measure(job) for _ in range(5)]
    median = statistics.median(run.seconds for run in runs)
    ours = next(run for run in runs if run.seconds == median)
    theirs = measure([sys.executable, HERE / "exmol_explain.py", data / "pyrfume/leffingwell/leffingwell_data.csv"])
    for name, run in (("sillage", ours), ("exmol", theirs)):
        print(f"{name:8} {run.molecules} molecules {run.seconds:6.2f} s {run.cpu_seconds:6.1f} CPU-s {run.megabytes:5.0f} MB")
    print(f"{theirs.seconds / ours.seconds:.1f} times faster")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
