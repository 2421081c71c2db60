#!/usr/bin/env python3
"""Builds Granum with the back ends of an installed Kokkos, and times the scoreboard on both in turns.

The exit status is 1 if a case is wrong or misses its target.
"""

import argparse
import os
import resource
import statistics
import subprocess
import sys
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
GROUPS = ["dispatch", "ranges", "mdranges", "copies", "teams", "algorithms"]
LEAST_SPEED_UP = 0.95


@dataclass
class Timing:
    """One case's microseconds in each round, and the bytes that it must move."""

    rounds: list[float] = field(default_factory=list)
    size: float = 0

    @property
    def median(self) -> float:
        return statistics.median(self.rounds)

    @property
    def spread(self) -> float:
        return (max(self.rounds) - min(self.rounds)) / self.median


Timings = dict[str, Timing]


def run(*command: str | Path) -> str:
    """Returns what the command prints. If it fails, shows that and exits."""
    environment = {"OMP_PROC_BIND": "spread", "OMP_PLACES": "threads"} | os.environ
    done = subprocess.run(command, env=environment, stdout=subprocess.PIPE, text=True, check=False)
    if done.returncode != 0:
        sys.exit(f"{done.stdout}This command failed: {' '.join(map(str, command))}")
    return done.stdout


def build(source: Path, folder: Path, *options: str) -> float:
    """Builds from scratch, with no compiler cache, and returns the seconds of processor time that took."""
    run(
        "cmake",
        "--fresh",
        source,
        "-B",
        folder,
        "-DCMAKE_BUILD_TYPE=Release",
        "-DCMAKE_CXX_COMPILER_LAUNCHER=",
        *options,
    )
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    run("cmake", "--build", folder, "--clean-first", "--parallel", str(os.cpu_count()))
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def time_group(folder: Path, group: str, timings: Timings) -> None:
    for line in run(folder / "granum_scoreboard", group).splitlines():
        case, microseconds, size = line.split("\t")
        timings[case].rounds.append(float(microseconds))
        timings[case].size = float(size)


def read_targets(on_gpu: bool) -> dict[str, str]:
    rows = [line.split("\t") for line in (HERE / "targets.tsv").read_text().splitlines() if not line.startswith("#")]
    return {case: gpu if on_gpu else cpu for case, gpu, cpu in rows}


def longest_allowed(case: str, target: str, peer: Timing, native: Timings) -> float:
    """Returns the most microseconds that meet the target."""
    base, factor = target.split(":")
    if base == "peer":
        allowed = peer.median / float(factor)
    elif base == "limit" and case not in native:
        allowed = float(factor) * peer.size * native["bandwidth"].median / native["bandwidth"].size
    else:
        allowed = float(factor) * native[case if base == "limit" else base].median
    return min(allowed, peer.median / LEAST_SPEED_UP)


def report(ours: Timings, peer: Timings, native: Timings, targets: dict[str, str]) -> bool:
    """Prints the table, and returns whether every target is met."""
    print(f"{'Microseconds':26}{'Granum':>12}{'spread':>8}{'Kokkos':>12}{'spread':>8}{'speed-up':>10}  target")
    met = 0
    for case, mine in ours.items():
        theirs = peer[case]
        miss = mine.median / longest_allowed(case, targets[case], theirs, native) - 1
        met += miss <= 0
        print(
            f"{case:26}{mine.median:12.1f}{mine.spread:8.0%}{theirs.median:12.1f}{theirs.spread:8.0%}"
            f"{theirs.median / mine.median:9.2f}x  {targets[case]}{f', missed by {miss:.0%}' if miss > 0 else ''}"
        )
    mean = statistics.geometric_mean(peer[case].median / ours[case].median for case in ours)
    print(f"The geometric mean speed-up is {mean:.2f}x, and {met} of {len(ours)} targets are met.")
    return met == len(ours)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kokkos", type=Path, help="the prefix of a Release build of Kokkos, with OpenMP or Cuda")
    parser.add_argument("--groups", nargs="+", choices=GROUPS, default=GROUPS)
    parser.add_argument("--rounds", type=int, choices=range(1, 10), default=3)
    parser.add_argument("--folder", type=Path, default=ROOT / "build/scoreboard", help="where to build")
    arguments = parser.parse_args()
    # Given a wrong prefix, CMake would go on to look for another installation.
    packages = sorted(arguments.kokkos.resolve().glob("lib*/cmake/Kokkos"))
    if not packages:
        parser.error(f"{arguments.kokkos} has no lib/cmake/Kokkos; name the prefix in which Kokkos is installed")

    library, our_folder, peer_folder = (arguments.folder.resolve() / name for name in ("library", "granum", "kokkos"))
    peer_seconds = build(HERE, peer_folder, f"-DKokkos_DIR={packages[0]}")
    options = [name for name in (peer_folder / "options.txt").read_text().split(";") if name]
    build(ROOT, library, "-DGRANUM_BUILD_EXAMPLES=OFF", "-DCMAKE_UNITY_BUILD=ON", *(f"-D{name}=ON" for name in options))
    our_seconds = build(HERE, our_folder, f"-DKokkos_DIR={library}")
    print(
        f"With {', '.join(options)}, the cases compile in {our_seconds:.1f} s, and in {peer_seconds:.1f} s on Kokkos."
    )

    ours: Timings = defaultdict(Timing)
    peer: Timings = defaultdict(Timing)
    native: Timings = defaultdict(Timing)
    for _ in range(arguments.rounds):
        time_group(peer_folder, "native", native)
        for group in arguments.groups:
            time_group(our_folder, group, ours)
            time_group(peer_folder, group, peer)
    on_gpu = "Kokkos_ENABLE_CUDA" in options
    sys.exit(0 if report(ours, peer, native, read_targets(on_gpu)) else 1)


if __name__ == "__main__":
    main()
