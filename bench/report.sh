#!/usr/bin/env bash
# Builds a preset, runs its tests and the benchmarks, and writes all that happened to granum-report.txt.
#
#   bench/report.sh PRESET [CMAKE_OPTION...]
set -uo pipefail
preset=${1:?name a preset, as in: CXX=hipcc bench/report.sh hip}
shift
report=$PWD/granum-report.txt
cd "$(dirname "$0")/.." || exit
build=build/report-$preset
failed=()

step() {
  printf '\n== %s\n' "$1"
  "${@:2}" || { failed+=("$1") && false; }
}

# A failed step does not stop those that can do without it, so that one report shows as much as it can.
run_all() {
  git describe --always --dirty
  uname -srm
  step configure cmake --preset "$preset" -B "$build" -DGRANUM_BUILD_BENCHMARKS=ON "$@" &&
    step build cmake --build "$build" -j "${CMAKE_BUILD_PARALLEL_LEVEL:-8}"
  step machine "$build/examples/heat" --kokkos-print-configuration
  step tests ctest --test-dir "$build" --output-on-failure --no-tests=error --timeout 900 -LE huge
  step benchmarks "$build/bench/granum_bench" --benchmark_min_time=0.05
  printf '\nFailed steps: %s\nThe report is %s\n' "${failed[*]:-none}" "$report"
  ((${#failed[@]} == 0))
}

run_all "$@" 2>&1 | tee "$report"
