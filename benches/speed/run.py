"""Times Sillage beside its peers, and prints the tables of docs/performance.md: `run.py [SECTION...] [JOB...]`.

The sections are peers, growth, launch and scents. It needs a release build and the data sets. SILLAGE_TORCH may name a Python
that has PyTorch, and SILLAGE_BASELINE a build of the release 0.1.0.
"""

import functools
import json
import os
import random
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


@dataclass(order=True)
class Run:
    seconds: float
    megabytes: float
    last_line: str

    def __str__(self) -> str:
        return f"{self.seconds:#.3g}".rstrip(".") + " s"


def measure(command: Command, typed: str = "") -> Run:
    """One whole process."""
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as keys, open("errors.txt", "w") as errors:
        keys.write(typed)
        keys.seek(0)
        start = time.perf_counter()
        _, status, usage = os.wait4(subprocess.Popen(command, stdin=keys, stdout=output, stderr=errors).pid, 0)
        seconds = time.perf_counter() - start
        if status != 0:
            sys.exit(f"{command} failed: {Path('errors.txt').read_text()[-2000:]}")
        output.seek(0)
        return Run(seconds, usage.ru_maxrss * RSS_BYTES / 1e6, functools.reduce(lambda _, line: line, output, ""))


def self_timed(command: Command) -> Run:
    """A process that prints the seconds of its work."""
    run = measure(command)
    return replace(run, seconds=float(run.last_line))


def median(work: Callable[[], Run]) -> Run:
    """Of more runs, the shorter they are."""
    first = work()
    runs = sorted([first, *(work() for _ in range(6 if first.seconds < 0.5 else 2 if first.seconds < 4 else 0))])
    return runs[len(runs) // 2]


def whole(*arguments: str | Path, typed: str = "") -> Run:
    return median(lambda: measure([PROGRAM, *arguments], typed))


def ours(job: str, size: int) -> Run:
    scorer: Command = [sys.executable, ROOT / "examples/scikit_learn/score.py", "forest.pkl"]
    match job:
        case "explain" | "explain a forest":
            return whole("run", HERE / "explain.rhai", str(size), *(scorer if job != "explain" else []))
        case "screen":
            header, *rows = Path("library.csv").read_text().splitlines(keepends=True)
            with open("screened.csv", "w") as file:
                file.writelines([header, *(rows[row % len(rows)] for row in range(size))])
            return whole("predict", "--model", "scent", "--input", "screened.csv", "--format", "csv")
        case "start":
            return whole("predict", "vanillin")
        case "drawings":
            return whole("-e", f'draw(odorants().head({size})).save("grid.png")')
    return median(lambda: self_timed([PROGRAM, "run", HERE / "jobs.rhai", job, str(size)]))


@functools.cache
def peer(job: str, size: int) -> Run:
    run = median(lambda: self_timed([sys.executable, HERE / "peers.py", job, str(size)]))
    return self_timed([os.environ.get("SILLAGE_TORCH", sys.executable), HERE / "graph_net.py"]) if job == "net" else run


def row(*cells: object) -> None:
    print("|", " | ".join(f"{cell:,}" if isinstance(cell, int) else str(cell) for cell in cells), "|", flush=True)


def header(*columns: str) -> None:
    print()
    row(*columns)
    row(*["---"] * len(columns))


def is_wanted(job: str) -> bool:
    return job in sys.argv or set(sys.argv[1:]) <= set(SECTIONS)


def peers() -> None:
    header("job", "size", "Sillage", "memory", "peer", "its time", "its memory", "times faster", "target")
    for job, size, tool, target in [
        ("explain", 20_000, "exmol", 150),
        ("explain a forest", 20_000, "exmol", 10),
        ("screen", 100_000, "RDKit and a forest", 4),
        ("descriptors", 3_508, "RDKit", 2),
        ("shap", 100, "shap", 3),
        ("forest", 1_840, "scikit-learn", 2),
        ("boosting", 1_840, "XGBoost", 3),
        ("labels", 100, "XGBoost", 3),
        ("net", 3_508, "PyTorch", 2),
        ("pca", 5_000, "scikit-learn", 1),
        ("spectral", 3_000, "scikit-learn", 1),
        ("read", 50_000, "pandas", 1),
        ("reshape", 50_000, "pandas", 2),
        ("start", 1, "exmol", 2),
    ]:
        if is_wanted(job):
            a, b = ours(job, size), peer(job.split()[0], size)
            row(job, size, a, f"{a.megabytes:,.0f} MB", tool, b, f"{b.megabytes:,.0f} MB", f"{b.seconds / a.seconds:.1f}", target)


def growth() -> None:
    header("job", "size", "time", "time at ten times the size", "ratio", "memory there")
    sizes = {"explain": 20_000, "screen": 30_000, "smell": 1_000, "potency": 1_000, "smells_like": 5_000, "design": 1}
    sizes |= dict.fromkeys(["smell(formula)", "why(formula)", "drydown", "impact", "check", "reformulate"], 200)
    sizes |= {"shap": 100, "pca": 2_000, "spectral": 1_000, "umap": 1_000, "read": 50_000, "reshape": 5_000, "drawings": 20}
    sizes |= dict.fromkeys(["cells", "dataset", "cross_validate"], 2_000)
    for job, size in sizes.items():
        if is_wanted(job):
            small, large = ours(job, size), ours(job, 10 * size)
            row(job, size, small, large, f"{large.seconds / small.seconds:.1f}", f"{large.megabytes:,.0f} MB")


def launch() -> None:
    Path("accord.csv").write_text("name,amount\nlemon oil,60\nlinalool,25\nHedione,10\nGalaxolide,5\n")
    header("question", "as a command", "in a script", "at the prompt")
    for code, command in [
        ('smell("vanillin")', ["predict", "vanillin"]),
        ('about("Calone")', ["about", "Calone"]),
        ('why("ethyl benzoate", "fruity")', ["explain", "ethyl benzoate", "--scent", "fruity"]),
        ('why("vanillin", "strength")', ["explain", "vanillin", "--scent", "strength"]),
        ('why_scent("musk")', ["scent", "musk"]),
        ('blend("accord.csv")', ["blend", "accord.csv"]),
    ]:
        row(f"`{code}`", whole(*command), whole("-e", code), whole(typed=code))

    # The release 0.1.0 knows fewer names.
    chosen = json.loads(measure([PROGRAM, "-e", "print(to_json(odorants().smiles))"]).last_line)[::5]
    programs: Command = [PROGRAM, *filter(None, [os.environ.get("SILLAGE_BASELINE")])]
    times = [[min(measure([it, "-e", f"why({json.dumps(one)})"]).seconds for _ in range(2)) for it in programs] for one in chosen]
    header(f"`why` for {len(chosen)} odorants", *["now", "in 0.1.0", "ratio"][: 2 * len(programs) - 1])
    for name, statistic in (("the median", statistics.median), ("the slowest", max)):
        each = [statistic(column) for column in zip(*times)]
        row(name, *(f"{one:.3f} s" for one in each), *(f"{each[0] / one:.2f}" for one in each[1:]))


def scents() -> None:
    Path("scent.safetensors").write_bytes((ROOT / "models/scent.safetensors").read_bytes())
    run = measure([PROGRAM, "run", ROOT / "scripts/explain_scents.rhai", "."])
    print(f"\nEvery scent: {run}, {run.megabytes:.0f} MB")


def prepare() -> None:
    measure([PROGRAM, "run", HERE / "prepare.rhai"])
    smiles, draw = Path("library.csv").read_text().split()[1:], random.Random(0)
    for size in (5_000, 50_000, 500_000):
        with open(f"rows{size}.csv", "w") as file:
            print("smiles,name,batch", *(f"x{column}" for column in range(9)), sep=",", file=file)
            for place in range(size):
                numbers = (round(draw.gauss(0, 1), 3 + column % 2 * 3) for column in range(9))
                print(smiles[place % len(smiles)], f"sample {place}", draw.randrange(size // 5), *numbers, sep=",", file=file)


SECTIONS = {section.__name__: section for section in (peers, growth, launch, scents)}

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        prepare()
        for name in [name for name in SECTIONS if name in sys.argv] or SECTIONS:
            SECTIONS[name]()
