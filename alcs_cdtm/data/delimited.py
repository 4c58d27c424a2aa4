"""Text whose columns are split by commas, semicolons, tabs or spaces."""

import csv
import re

from alcs_cdtm.data.cells import Cells


def read_delimited(text: str, source: str, header: bool | None) -> Cells:
    numbered = [(n, line) for n, line in enumerate(text.splitlines(), 1) if line.strip()]
    mark = next((mark for mark in "\t;," if mark in numbered[0][1]), " ")
    reader = csv.reader((line for _, line in numbered), delimiter=mark, skipinitialspace=True)
    rows = [[cell.strip() for cell in row] for row in reader]
    lines = [n for n, _ in numbered]
    if header is None:
        header = not any(re.fullmatch(r"[-+.\d]+", cell) for cell in rows[0])
    if header:
        return Cells([name or "column1" for name in rows[0]], rows[1:], lines[1:])
    return Cells([f"column{i + 1}" for i in range(len(rows[0]))], rows, lines)
