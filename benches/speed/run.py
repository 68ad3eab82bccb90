"""Times Sillage beside its peers, and prints the tables of docs/performance.md: `run.py [SECTION...]`.

The sections are peers, growth, prompt and scents. It needs a release build and the data sets.
"""

import functools
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
PROGRAM = Path(os.environ.get("CARGO_TARGET_DIR", ROOT / "target")).resolve() / "release/sillage"
# ru_maxrss counts bytes on macOS, and kibibytes elsewhere.
RSS_BYTES = 1 if sys.platform == "darwin" else 1024

Command = list[str | Path]


@dataclass
class Run:
    last_line: str
    lines: int
    wall: float
    cpu: float
    megabytes: float
    molecules: int = 0

    def __str__(self) -> str:
        return f"{self.molecules:,} | {self.wall:.2f} s | {self.cpu:.2f} s | {self.megabytes:,.0f} MB"


def measure(command: Command) -> Run:
    """One whole process."""
    with tempfile.TemporaryFile("w+") as output:
        start = time.perf_counter()
        _, status, usage = os.wait4(subprocess.Popen(command, stdout=output).pid, 0)
        wall = time.perf_counter() - start
        if status != 0:
            sys.exit(f"{command} failed")
        output.seek(0)
        lines, last = 0, ""
        for lines, last in enumerate(output, 1):
            pass
    return Run(last, lines, wall, usage.ru_utime + usage.ru_stime, usage.ru_maxrss * RSS_BYTES / 1e6)


def median(arguments: Command, runs: int) -> Run:
    return sorted((measure([PROGRAM, *arguments]) for _ in range(runs)), key=lambda run: run.wall)[runs // 2]


def script(name: str, *arguments: str, runs: int = 3, threads: int | None = None) -> Run:
    """A script that prints its number of molecules."""
    run = median([*(["--threads", str(threads)] if threads else []), "run", HERE / f"{name}.rhai", *arguments], runs)
    return replace(run, molecules=int(run.last_line))


def without_setup(name: str, *arguments: str) -> Run:
    run, setup = script(name, *arguments), script(name, "setup")
    return replace(run, wall=run.wall - setup.wall, cpu=run.cpu - setup.cpu)


def screen(library: str, *flags: str) -> Run:
    run = median(["predict", "--model", "scent", "--input", library, "--format", "csv", *flags], 1)
    return replace(run, molecules=run.lines - 1)


@functools.cache
def peer(job: str) -> Run:
    run = measure([sys.executable, HERE / "peers.py", job])
    molecules, wall, cpu = json.loads(run.last_line)
    return replace(run, molecules=molecules, wall=wall, cpu=cpu)


def header(*columns: str) -> None:
    print(f"\n| {' | '.join(columns)} |\n|{' --- |' * len(columns)}")


def peers() -> None:
    scorer = str(ROOT / "examples/scikit_learn/score.py")
    jobs: list[tuple[str, str, Callable[[], Run]]] = [
        ("explain", "exmol", lambda: script("explain", "20000", runs=9)),
        ("explain a forest", "exmol", lambda: script("explain", "20000", sys.executable, scorer, "forest.pkl")),
        ("screen", "RDKit, scikit-learn", lambda: screen("library.csv")),
        ("descriptors", "RDKit", lambda: without_setup("descriptors")),
        ("shap", "shap", lambda: without_setup("shap")),
        ("forest", "scikit-learn", lambda: without_setup("fit", "forest")),
        ("boosting", "XGBoost", lambda: without_setup("fit", "boosting")),
        ("start", "exmol", lambda: replace(median(["predict", "vanillin"], 9), molecules=1)),
    ]
    header("job", "tool", "distinct molecules", "wall time", "CPU time", "memory", "times faster")
    for job, tool, work in jobs:
        ours, theirs = work(), peer(job.split()[0])
        print(f"| {job} | Sillage | {ours} | {theirs.wall / ours.wall:.1f} |\n| | {tool} | {theirs} | |", flush=True)


def growth() -> None:
    title, rows = Path("library.csv").read_text().split("\n", 1)
    with open("million.csv", "w") as million:
        million.writelines([title, "\n", *[rows] * 10])
    header("job", "molecules", "wall time", "CPU time", "memory")
    print(f"| explain, one thread | {script('explain', '20000', runs=9, threads=1)} |")
    print(f"| explain, two threads | {script('explain', '20000', runs=9, threads=2)} |")
    print(f"| explain, 200,000 samples | {script('explain', '200000')} |")
    print(f"| screen, one thread | {screen('library.csv', '--threads', '1')} |")
    print(f"| screen, two threads | {screen('library.csv', '--threads', '2')} |")
    print(f"| screen, the library ten times over | {screen('million.csv')} |")


def prompt() -> None:
    header("input", "wall time")
    for code in ['smell("vanillin")', 'why("ethyl benzoate", "fruity")', 'why("vanillin", "strength")']:
        print(f"| `{code}` | {median(['-e', code], 9).wall:.2f} s |")
    names = json.loads(measure([PROGRAM, "-e", "print(to_json(odorants().name))"]).last_line)[::5]
    walls = [median(["-e", f"why({json.dumps(name, ensure_ascii=False)})"], 3).wall for name in names]
    print(f"| `why` for every fifth bundled odorant: the median of {len(walls)} | {statistics.median(walls):.2f} s |")
    print(f"| the slowest of those; {sum(wall < 0.3 for wall in walls)} take under 0.3 s | {max(walls):.2f} s |")


def scents() -> None:
    Path("scent.safetensors").write_bytes((ROOT / "models/scent.safetensors").read_bytes())
    run = measure([PROGRAM, "run", ROOT / "scripts/explain_scents.rhai", "scent", "."])
    print(f"\nEvery scent: {run.wall:.0f} s, {run.cpu:.0f} s of CPU, {run.megabytes:.0f} MB")


def main() -> None:
    sections = {section.__name__: section for section in (peers, growth, prompt, scents)}
    chosen = sys.argv[1:] or list(sections)
    if not set(chosen) <= set(sections):
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        if {"peers", "growth"} & set(chosen):
            measure([PROGRAM, "run", HERE / "prepare.rhai"])
        for name in chosen:
            sections[name]()


if __name__ == "__main__":
    main()
