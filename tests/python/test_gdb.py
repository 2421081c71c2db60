"""The pretty-printer for gdb."""

import os
import subprocess
from pathlib import Path

PRINTERS = Path(__file__).parents[2] / "share/granum/gdb_printers.py"
ELEMENTS = "{(0, 0) = 0, (0, 1) = 1, (0, 2) = 2, (1, 0) = 10, (1, 1) = 11, (1, 2) = 12}"
LABEL = '"the "right" one, with a long label"'
EXPECTED = {
    "right": f"View {LABEL} of 2 x 3 in Kokkos::HostSpace = {ELEMENTS}",
    "left": f'View "left" of 2 x 3 in Kokkos::HostSpace = {ELEMENTS}',
    "column": f"View {LABEL} of 2 in Kokkos::HostSpace = {{(0) = 1, (1) = 11}}",
    "scalar": 'View "left" in Kokkos::HostSpace = {() = 12}',
    "borrowed": "View of 2 in Kokkos::HostSpace = {(0) = 0, (1) = 10}",
    "empty": "View of 0 in Kokkos::HostSpace, with no memory",
}


def test_views_show_their_labels_extents_and_elements():
    commands = [f"source {PRINTERS}", "break stop_here", "run", "up", *(f"print {name}" for name in EXPECTED)]
    options = [word for command in commands for word in ("-ex", command)]
    done = subprocess.run(
        ["gdb", "-nx", "-batch", *options, os.environ["DEBUGGED"]], capture_output=True, text=True, check=False
    )
    printed = [line.split(" = ", 1)[1] for line in done.stdout.splitlines() if line.startswith("$")]
    assert printed == list(EXPECTED.values()), done.stderr
