"""How long the program takes from launch to an answer: `python benches/latency.py`."""

import statistics
import subprocess
import time

PROGRAM: str = "target/release/sillage"
INPUTS: list[str] = [
    ":smell vanillin",
    ":why ethyl benzoate fruity",
    ":why vanillin strength",
    'model("strength").shap("vanillin")',
]


def seconds(line: str) -> float:
    """The wall time of a whole session that has this one input."""
    start = time.perf_counter()
    subprocess.run([PROGRAM], input=line, text=True, check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - start


for line in INPUTS:
    print(f"{statistics.median(seconds(line) for _ in range(9)):.3f} s  {line}")
