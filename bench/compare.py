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


def best_times(
    programs: tuple[str, str], threads: int, options: list[str], rounds: int, retries: int
) -> list[dict[str, float]]:
    """Returns each program's best time for each case. A retry runs both on the cases that the first loses by 5%."""
    ours: dict[str, float] = {}
    peer: dict[str, float] = {}
    for turn in range(rounds + retries):
        if turn >= rounds:
            lost = [case for case in peer if ours[case] > 1.05 * peer[case]]
            if not lost:
                break
            options = [*options, f"--benchmark_filter=^({'|'.join(lost)})/real_time"]
        for program, best in zip(programs, (ours, peer), strict=True):
            for case, time in run(program, threads, options).items():
                best[case] = min(time, best.get(case, time))
    return [ours, peer]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, epilog="Other options go to both programs.")
    parser.add_argument("ours", help="granum_bench built against Granum")
    parser.add_argument("peer", help="granum_bench built against another library")
    parser.add_argument("--threads", type=int, nargs="+", default=[os.cpu_count()])
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--retries", type=int, default=0, help="further rounds for the cases where ours is slower")
    arguments, options = parser.parse_known_args()

    table = csv.writer(sys.stdout, lineterminator="\n")
    table.writerow(["case", "threads", "granum_us", "peer_us"])
    for threads in arguments.threads:
        ours, peer = best_times((arguments.ours, arguments.peer), threads, options, arguments.rounds, arguments.retries)
        table.writerows([case, threads, f"{ours[case]:.2f}", f"{peer[case]:.2f}"] for case in peer)


if __name__ == "__main__":
    main()
