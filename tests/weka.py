"""Running Weka's J48, from Debian's package. Benchmarks use it too."""

import subprocess
from pathlib import Path

from pandas.api.types import is_numeric_dtype

WEKA = Path("/usr/share/java/weka.jar")


def j48(frame, folder, *options):
    """What J48 prints for a frame whose class is last. Values are in order of first appearance."""
    lines = ["@relation table"]
    for name, column in frame.items():
        values = ",".join(f'"{value}"' for value in column.dropna().unique())
        lines.append(
            f'@attribute "{name}" ' + ("numeric" if is_numeric_dtype(column) else f"{{{values}}}")
        )
    rows = frame.to_csv(header=False, index=False, na_rep="?")
    file = Path(folder) / "table.arff"
    file.write_text("\n".join([*lines, "@data", rows]))
    command = ["java", "-cp", WEKA, "weka.classifiers.trees.J48", "-t", file, "-no-cv", *options]
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout
