"""The profiler's JSON files, and granum-profile, which merges those of several ranks."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

HERE = Path(__file__).parent
# A file as version 1 of the format has it. It must never be changed, since users keep such files.
VERSION_1 = HERE / "profile_version_1.json"


def merge(*arguments):
    command = [sys.executable, HERE.parents[1] / "bin/granum-profile", *arguments]
    return subprocess.run(command, capture_output=True, text=True, check=False)


def row_named(rows, name):
    return next(row for row in rows if row["name"] == name)


@pytest.fixture
def files(tmp_path):
    for rank, launches in enumerate([0, 9, 3]):
        settings = {"GRANUM_PROFILE_JSON": str(tmp_path / "run.json"), "OMPI_COMM_WORLD_RANK": str(rank)}
        subprocess.run([os.environ["DEBUGGED"], str(launches)], env=os.environ | settings, check=True)
    return sorted(tmp_path.glob("run.*.json"))


def test_the_rows_of_a_rank_add_up(files):
    profile = json.loads(files[1].read_text())
    assert sum(row["seconds"] for row in profile["tree"]) == pytest.approx(profile["seconds"], abs=1e-7)
    outside = [
        row_named(rows, "(outside kernels)")
        for rows in (profile["tree"], row_named(profile["tree"], "step\n")["children"])
    ]
    assert sum(row["seconds"] for row in outside) == pytest.approx(profile["outside_kernels"], abs=1e-7)


def test_ranks_merge_and_a_missing_row_counts_as_zero(files):
    step = row_named(json.loads(merge("--json", *files).stdout)["tree"], "step\n")
    work = row_named(step["children"], "work")
    assert work["calls"] == {"least": 0, "mean": 4, "most": 9, "most_on_rank": 1}
    assert work["seconds"]["least"] == 0
    assert sum(row["seconds"]["mean"] for row in step["children"]) == pytest.approx(step["seconds"]["mean"], abs=1e-7)
    table = merge(*files).stdout
    assert "3 ranks" in table and " step?\n" in table and "  for work\n" in table


def test_kernels_with_no_label_are_matched_across_ranks(files):
    step = row_named(json.loads(merge("--json", *files).stdout)["tree"], "step\n")
    calls = {(row["calls"]["least"], row["calls"]["most"]) for row in step["children"] if "lambda" in row["name"]}
    assert calls == {(0, 1), (2, 2)}


def test_version_1_opens():
    assert (
        "    2.000000    2.000000    2.000000       0   50.0%         10  OpenMP     for stencil\n"
        in merge(VERSION_1).stdout
    )


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "empty or cut short"),
        ('[{"ph": "M"}]', "not the profile of one rank"),
        ('{"format": "granum-profile", "version": 2}', "has version 2"),
        ('{"format": "granum-profile", "version": 1}', "has been changed"),
        (VERSION_1.read_text(), "both of rank 0"),
    ],
)
def test_a_wrong_file_is_named_with_its_cause(tmp_path, text, cause):
    (tmp_path / "bad.json").write_text(text)
    done = merge(VERSION_1, tmp_path / "bad.json")
    assert done.returncode == 1
    assert cause in done.stderr


def test_a_file_of_an_earlier_run_is_pointed_out(files):
    assert f"{VERSION_1} ended before" in merge(VERSION_1, *files[1:]).stderr
