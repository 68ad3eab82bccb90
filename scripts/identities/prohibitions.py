"""Compiles the CAS numbers that Annex II of the EU's cosmetics regulation prohibits.

    python3 scripts/identities/prohibitions.py DATA_FOLDER > crates/core/src/regulation/prohibitions.tsv
"""

import csv
import re
import sys
from pathlib import Path

CAS = re.compile(r"\b\d{2,7}-\d\d-\d\b")
# These entries hold only for another use, or only for a grade that has some impurity.
CONDITIONAL = re.compile(r"hair dye|eyelash|if (?:it|they) contain|refining history", re.IGNORECASE)


def main(folder: Path) -> None:
    with open(folder / "cosing/annex.II.csv", encoding="utf-8", newline="") as file:
        rows = [row for row in csv.DictReader(file) if not CONDITIONAL.search(row["inn"])]
    entries = {cas: row["reference_number"] for row in reversed(rows) for cas in CAS.findall(row["cas_number"])}
    # The rows have one field fewer than the header, so each date stands under the heading before its own.
    year = max(int(row["cmr"][-4:]) for row in rows if row["cmr"])
    print(f"# Annex II of Regulation (EC) 1223/2009, from the European Commission's CosIng database as of {year}.")
    print("# Compiled by scripts/identities/prohibitions.py.")
    print("cas\tentry")
    for cas, entry in sorted(entries.items()):
        print(f"{cas}\t{entry}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
