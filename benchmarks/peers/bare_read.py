"""Read a table into Python values with the library that Svodka uses, and do nothing else."""

import sys
from pathlib import Path

path = Path(sys.argv[1])
if path.suffix == ".jsonl":
    import orjson

    with path.open("rb") as file:
        rows = [orjson.loads(line) for line in file]
elif path.suffix == ".csv":
    import csv

    csv.field_size_limit(2**30)
    with path.open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.reader(file))
elif path.suffix == ".xlsx":
    from python_calamine import load_workbook

    rows = load_workbook(path).get_sheet_by_index(0, load_merged_cells=False).to_python()
else:
    from pyarrow.parquet import ParquetFile

    # Times stay integers: converting them would import pandas and flatter Svodka.
    columns = ParquetFile(path).read().columns
    rows = [(c.cast("int64") if str(c.type).startswith("time") else c).to_pylist() for c in columns]
