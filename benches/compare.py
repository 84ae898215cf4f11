#!/usr/bin/env python3
"""Times wobble and Rapier in turn on the same scenes, and prints a Markdown table."""

import argparse
import json
import math
import os
import statistics
import subprocess
import sys
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypedDict

BENCHES = Path(__file__).resolve().parent
SECONDS = {"cube": 2, "cloth": 2, "pile": 3, "large_cube": 2}
DEFAULT_SCENES = ["cube", "cloth", "pile"]


class Shape(TypedDict):
    """A body's surface at one moment. Only the first moment need have triangles."""

    vertices: list[list[float]]
    triangles: list[list[int]]


@dataclass
class Row:
    """One program's runs of one scene."""

    program: str
    accuracy: str = ""
    times: list[float] = field(default_factory=list)

    def median(self) -> float:
        return statistics.median(self.times)


def output(*command: object) -> str:
    words = [str(word) for word in command]
    try:
        return subprocess.run(words, check=True, stdout=subprocess.PIPE, text=True).stdout
    except (OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"error: {error}")


def build(package: Path, binary: str) -> Path:
    target = package / "target"
    manifest = package / "Cargo.toml"
    output("cargo", "build", "--release", "--manifest-path", manifest, "--target-dir", target)
    return target / "release" / binary


def volume(vertices: list[list[float]], triangles: list[list[int]]) -> float:
    total = 0.0
    for triangle in triangles:
        a, b, c = (vertices[corner] for corner in triangle)
        total += sum(a[i - 2] * (b[i - 1] * c[i] - b[i] * c[i - 1]) for i in range(3))
    return total / 6


def volume_kept(first: list[Shape], last: list[Shape]) -> str:
    before = sum(volume(body["vertices"], body["triangles"]) for body in first)
    after = sum(volume(end["vertices"], body["triangles"]) for body, end in zip(first, last))
    return f"{after / before:.1%} of its volume"


def stretch(first: Shape, last: Shape) -> str:
    """Along the threads of a level sheet; its diagonals only show shear."""
    start, end = first["vertices"], last["vertices"]
    edges = {tuple(sorted((t[i - 1], t[i]))) for t in first["triangles"] for i in range(3)}
    strains = [
        abs(math.dist(end[a], end[b]) / math.dist(start[a], start[b]) - 1)
        for a, b in edges
        if min(abs(start[a][axis] - start[b][axis]) for axis in (0, 2)) < 1e-5
    ]
    return f"stretch {statistics.mean(strains):.2%} mean, {max(strains):.0%} worst"


def accuracy(scene: str, first: list[Shape], last: list[Shape]) -> str:
    return stretch(first[0], last[0]) if scene == "cloth" else volume_kept(first, last)


def compare(scene: str, wobble: Path, peer: Path, runs: int) -> tuple[str, list[Row]]:
    """Returns wobble's adapter and the rows: wobble's, then Rapier's from its fastest model."""
    path, seconds = BENCHES / "scenes" / f"{scene}.toml", SECONDS[scene]
    ends_only = ["--json", "--full", "--every", 1_000_000]
    lines = output(wobble, "run", path, "--seconds", seconds, *ends_only).splitlines()
    first, last = (json.loads(line)["bodies"] for line in (lines[0], lines[-1]))
    ours = Row("wobble", accuracy(scene, first, last))
    theirs = {"volume": Row("Rapier")}
    if scene != "cloth":
        theirs = {model: Row(f"Rapier, {model.title()}") for model in ("volume", "corotational")}
    adapter = ""
    for run in range(runs):
        print(f"{scene}: run {run + 1} of {runs}", file=sys.stderr)
        timing = json.loads(output(wobble, "bench", path, "--seconds", seconds, "--json"))
        ours.times.append(timing["ms_per_frame"])
        adapter = timing["adapter"]
        for model, row in theirs.items():
            result = json.loads(output(peer, path, seconds, model))
            row.times.append(result["ms_per_frame"])
            row.accuracy = accuracy(scene, result["first"], result["last"])
    return adapter, [ours, *sorted(theirs.values(), key=Row.median)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scenes", nargs="*", help=f"of {', '.join(SECONDS)} (default: the first 3)")
    parser.add_argument("--runs", type=int, default=3, help="to take the median of (default: 3)")
    parser.add_argument("--wobble", type=Path, help="a release build (default: build one)")
    parser.add_argument("--peer", type=Path, help="a release build of rapier-peer (the same)")
    options = parser.parse_args()
    if options.runs < 1 or not set(options.scenes) <= set(SECONDS):
        parser.error(f"give at least one run, and scenes among {', '.join(SECONDS)}")
    wobble = options.wobble or build(BENCHES.parent, "wobble")
    peer = options.peer or build(BENCHES / "rapier", "rapier-peer")

    table = [
        "| Scene | Program | ms a frame | Times wobble's | At the end |",
        "|---|---|--:|--:|---|",
    ]
    leads, adapter = [], ""
    for scene in options.scenes or DEFAULT_SCENES:
        adapter, rows = compare(scene, wobble, peer, options.runs)
        leads.append(rows[1].median() / rows[0].median())
        for row in rows:
            ratio = row.median() / rows[0].median()
            table.append(
                f"| {scene} | {row.program} | {row.median():.1f} | {ratio:.2f} | {row.accuracy} |"
            )
    print("\n".join(table))
    lead = statistics.geometric_mean(leads)
    print(f"\nRapier's faster model takes {lead:.2f} times as long, in the geometric mean.")
    print(f"Medians of {options.runs}; wobble on {adapter}; {os.cpu_count()} processors.")


if __name__ == "__main__":
    main()
