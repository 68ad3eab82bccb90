"""The CPU time that Sillage and RDKit in Python take for a molecule's descriptors, on one thread."""

import json
import os
import resource
import statistics
import subprocess
import time
from pathlib import Path

# NumPy reads this when it is imported.
os.environ["OPENBLAS_NUM_THREADS"] = "1"

from rdkit import Chem
from rdkit.Chem import Descriptors

HERE = Path(__file__).parent
PASSES = 5


def sillage(passes: int) -> tuple[list[str], float]:
    """The molecules, and the CPU time of the whole process."""
    command = [HERE.parent / "target/release/sillage", "--threads", "1", "--format", "json"]
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    output = subprocess.check_output([*command, "run", HERE / "descriptors.rhai", str(passes)])
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return json.loads(output), after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def main() -> None:
    smiles, _ = sillage(0)
    ours = statistics.median(sillage(PASSES)[1] - sillage(0)[1] for _ in range(3)) / PASSES
    molecules = [Chem.MolFromSmiles(text) for text in smiles]
    start = time.process_time()
    for molecule in molecules:
        Descriptors.CalcMolDescriptors(molecule)
    theirs = time.process_time() - start
    for name, seconds in (("sillage", ours), ("python", theirs)):
        print(f"{name:8} {len(smiles)} molecules {1000 * seconds / len(smiles):6.3f} ms each")
    print(f"{theirs / ours:.1f} times faster")


if __name__ == "__main__":
    main()
