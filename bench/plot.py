#!/usr/bin/env python3
"""Draws the speed-ups in tables from compare.py: one panel for each table, one dot for each size and thread count."""

import argparse
import csv
from pathlib import Path

from matplotlib import pyplot, ticker


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", type=Path, nargs="+", help="each file's name becomes its panel's title")
    parser.add_argument("--output", type=Path, required=True)
    arguments = parser.parse_args()

    count = len(arguments.tables)
    figure, panels = pyplot.subplots(1, count, figsize=(3 + 4 * count, 6), sharey=True, squeeze=False)
    for table, panel in zip(arguments.tables, panels[0], strict=True):
        rows = list(csv.DictReader(table.read_text().splitlines()))
        speedups = [float(row["peer_us"]) / float(row["granum_us"]) for row in rows]
        panel.scatter(speedups, [row["case"].split("/")[0] for row in rows], s=14, alpha=0.5)
        panel.axvline(1, color="black", linewidth=1)
        panel.set_xscale("log", base=2)
        panel.xaxis.set_major_formatter(ticker.StrMethodFormatter("{x:g}x"))
        panel.set(title=table.stem, xlabel="Speed-up over the peer")
    panels[0][0].invert_yaxis()
    figure.savefig(arguments.output, bbox_inches="tight")


if __name__ == "__main__":
    main()
