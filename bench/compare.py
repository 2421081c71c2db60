#!/usr/bin/env python3
"""Runs two builds of granum_bench in turns, and writes each case's best times as CSV."""

import argparse
import csv
import json
import os
import subprocess
import sys


def run(program: str, threads: int, options: list[str]) -> dict[str, float]:
    """Returns the microseconds of each case."""
    command = [program, "--benchmark_format=json", *options]
    environment = os.environ | {"OMP_NUM_THREADS": str(threads), "KOKKOS_NUM_THREADS": str(threads)}
    report = json.loads(subprocess.run(command, env=environment, stdout=subprocess.PIPE, check=True).stdout)
    times = {}
    for case in report["benchmarks"]:
        if case.get("error_occurred"):
            sys.exit(f"{program}: {case['name']}: {case['error_message']}")
        unit = {"ns": 1e-3, "us": 1, "ms": 1e3, "s": 1e6}[case["time_unit"]]
        times[case["name"].removesuffix("/real_time")] = case["real_time"] * unit
    return times


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, epilog="Other options go to both programs.")
    parser.add_argument("ours", help="granum_bench built against Granum")
    parser.add_argument("peer", help="granum_bench built against another library")
    parser.add_argument("--threads", type=int, nargs="+", default=[os.cpu_count()])
    parser.add_argument("--rounds", type=int, default=3)
    arguments, options = parser.parse_known_args()

    table = csv.writer(sys.stdout, lineterminator="\n")
    table.writerow(["case", "threads", "granum_us", "peer_us"])
    for threads in arguments.threads:
        rounds = [
            (run(arguments.ours, threads, options), run(arguments.peer, threads, options))
            for _ in range(arguments.rounds)
        ]
        for case in rounds[0][1]:
            best = [min(times[side][case] for times in rounds) for side in (0, 1)]
            table.writerow([case, threads, *(f"{time:.2f}" for time in best)])


if __name__ == "__main__":
    main()
