"""Times wobble and Rapier in turn, each at fixed settings."""

import json
import os
import statistics
import sys
from dataclasses import dataclass, field
from pathlib import Path

from measures import Shape, stretch, volume_kept
from programs import SECONDS, output, scene_path, time_wobble, wobble_bodies

ENDS_ONLY = 1_000_000


@dataclass
class Row:
    """One program's runs of one scene."""

    program: str
    accuracy: str = ""
    times: list[float] = field(default_factory=list)

    def median(self) -> float:
        return statistics.median(self.times)


def accuracy(scene: str, first: list[Shape], last: list[Shape]) -> str:
    return stretch(first[0], last[0]) if scene == "cloth" else volume_kept(first, last)


def compare(scene: str, wobble: Path, peer: Path, runs: int) -> tuple[str, list[Row]]:
    """Returns wobble's adapter and the rows: wobble's, then Rapier's from its fastest model."""
    first, *_, last = wobble_bodies(wobble, scene, ENDS_ONLY)
    ours = Row("wobble", accuracy(scene, first, last))
    theirs = {"volume": Row("Rapier")}
    if scene != "cloth":
        theirs = {model: Row(f"Rapier, {model.title()}") for model in ("volume", "corotational")}
    adapter = ""
    for run in range(runs):
        print(f"{scene}: run {run + 1} of {runs}", file=sys.stderr)
        timing = time_wobble(wobble, scene)
        ours.times.append(timing["ms_per_frame"])
        adapter = timing["adapter"]
        for model, row in theirs.items():
            result = json.loads(output(peer, scene_path(scene), SECONDS[scene], model))
            row.times.append(result["ms_per_frame"])
            row.accuracy = accuracy(scene, result["first"], result["last"])
    return adapter, [ours, *sorted(theirs.values(), key=Row.median)]


def report(scenes: list[str], wobble: Path, peer: Path, runs: int) -> None:
    table = [
        "| Scene | Program | ms a frame | Times wobble's | At the end |",
        "|---|---|--:|--:|---|",
    ]
    leads, adapter = [], ""
    for scene in scenes:
        adapter, rows = compare(scene, wobble, peer, runs)
        leads.append(rows[1].median() / rows[0].median())
        for row in rows:
            ratio = row.median() / rows[0].median()
            table.append(
                f"| {scene} | {row.program} | {row.median():.1f} | {ratio:.2f} | {row.accuracy} |"
            )
    print("\n".join(table))
    lead = statistics.geometric_mean(leads)
    print(f"\nRapier's faster model takes {lead:.2f} times as long, in the geometric mean.")
    print(f"Medians of {runs}; wobble on {adapter}; {os.cpu_count()} processors.")
