"""Times a peer at the fewest substeps that make it about as accurate as wobble."""

from __future__ import annotations

import json
import math
import os
import statistics
import sys
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

import programs
from measures import Motion, height_error, mean_stretch, rebound

# An error up to this many times wobble's counts as a match, so that a near miss costs no rung.
MATCH = 1.25
# Substeps a frame to try. Wider gaps would overcharge a peer that just misses a rung.
LADDER = [1, 2, 3, 4, 5, 6, 8, 10, 12, 14, 16, 20, 24, 28, 32, 40, 48, 56, 64, 80, 96, 128]
# A converged run has this many. With fewer its own error would count; more take minutes.
CONVERGED = 128
FRAMES_BETWEEN_SAMPLES = 3


@dataclass(frozen=True)
class Peer:
    name: str
    scene: str
    install: Callable[[], list[object]]
    # Labels by model. The first is the model most like wobble's.
    models: dict[str, str]
    default_label: str
    default_model: str
    default_substeps: int
    max_substeps: int


PEERS = {
    "jolt": Peer(
        name="Jolt",
        scene="cloth",
        install=programs.install_jolt,
        models={"elastic": "same stiffness", "inextensible": "inextensible"},
        default_label="same stiffness, default substeps",
        default_model="elastic",
        default_substeps=5,
        max_substeps=128,
    ),
    "mujoco": Peer(
        name="MuJoCo",
        scene="drop",
        install=programs.install_mujoco,
        models={"neo-hookean": "1,000 nodes", "quadratic": "125 nodes"},
        default_label="default material and step",
        default_model="kirchhoff",
        default_substeps=8,
        # Any nearer to the converged run, and the two would agree for that reason alone.
        max_substeps=CONVERGED // 4,
    ),
}


@dataclass
class Accuracy:
    error: float
    text: str


@dataclass
class Row:
    """One setting of one program."""

    label: str
    model: str
    substeps: int
    accuracy: Accuracy
    times: list[float] = field(default_factory=list)


class Trial:
    """Runs wobble and one peer on that peer's scene."""

    def __init__(self, peer: Peer, wobble: Path) -> None:
        self.peer = peer
        self.wobble = wobble
        self.command = peer.install()
        self.is_cloth = peer.scene == "cloth"
        self.adapter = ""
        self.threads = 0

    def run_wobble(self, *options: str) -> Motion:
        scene = self.peer.scene
        frames = programs.wobble_bodies(self.wobble, scene, FRAMES_BETWEEN_SAMPLES, *options)
        # A sheet's triangles join its vertices; a solid's vertices are only its surface.
        points = "vertices" if self.is_cloth else "particles"
        return Motion([body[points] for (body,) in frames], frames[0][0]["triangles"])

    def run_peer(self, model: str, substeps: int) -> tuple[Motion, float]:
        """Returns the motion, and the milliseconds that a frame took."""
        path = programs.scene_path(self.peer.scene)
        frames = programs.SECONDS[self.peer.scene] * programs.FRAME_RATE
        arguments = [path, frames, FRAMES_BETWEEN_SAMPLES, model, substeps]
        result = json.loads(programs.output(*self.command, *arguments))
        self.threads = result["threads"]
        return Motion(result["samples"], result.get("triangles", [])), result["ms_per_frame"]

    def wobble_row(self) -> Row:
        converged = None if self.is_cloth else self.run_wobble(f"--set=world.substeps={CONVERGED}")
        timing = programs.time_wobble(self.wobble, self.peer.scene)
        self.adapter = timing["adapter"]
        return Row("wobble", "", timing["substeps"], judge(self.run_wobble(), converged))

    def converged(self, model: str) -> Motion | None:
        if self.is_cloth:
            return None
        print(f"{self.peer.name}, {model}: a converged run", file=sys.stderr)
        return self.run_peer(model, CONVERGED)[0]

    def peer_row(self, label: str, model: str, substeps: int, converged: Motion | None) -> Row:
        accuracy = judge(self.run_peer(model, substeps)[0], converged)
        print(f"{self.peer.name}, {model}, {substeps} substeps: {accuracy.text}", file=sys.stderr)
        return Row(f"{self.peer.name}, {label}", model, substeps, accuracy)

    def climb(self, model: str, converged: Motion | None, target: float) -> Row:
        """The first rung that matches, or else the most accurate."""
        tried = []
        for substeps in (rung for rung in LADDER if rung <= self.peer.max_substeps):
            row = self.peer_row(self.peer.models[model], model, substeps, converged)
            if row.accuracy.error <= MATCH * target:
                return row
            tried.append(row)
        best = min(tried, key=lambda row: row.accuracy.error)
        best.label += " (its best; no match)"
        return best

    def rows(self, runs: int) -> list[Row]:
        """wobble's, one for each of the peer's models, and one for its default."""
        peer = self.peer
        ours = self.wobble_row()
        converged = {model: self.converged(model) for model in peer.models}
        theirs = [self.climb(model, converged[model], ours.accuracy.error) for model in peer.models]
        reference = converged[theirs[0].model]
        theirs.append(
            self.peer_row(peer.default_label, peer.default_model, peer.default_substeps, reference)
        )
        for run in range(runs):
            print(f"{peer.scene}: run {run + 1} of {runs}", file=sys.stderr)
            ours.times.append(programs.time_wobble(self.wobble, peer.scene)["ms_per_frame"])
            for row in theirs:
                row.times.append(self.run_peer(row.model, row.substeps)[1])
        return [ours, *theirs]


def judge(motion: Motion, converged: Motion | None) -> Accuracy:
    """A solid is judged against a converged run. Cloth has none, and is judged by its stretch."""
    if not motion.samples:
        return Accuracy(math.inf, "unstable")
    if converged is None:
        stretch = mean_stretch(motion)
        return Accuracy(stretch, f"stretch {stretch:.3%}")
    error = height_error(motion, converged)
    return Accuracy(error, f"height off by {error * 1e3:.1f} mm; rebound {rebound(motion):.2f} m")


def report(peers: list[Peer], wobble: Path, runs: int) -> None:
    table = [
        "| Scene | Program | Substeps | ms a frame | Times wobble's | Over the run |",
        "|---|---|--:|--:|--:|---|",
    ]
    threads = []
    adapter = ""
    for peer in peers:
        trial = Trial(peer, wobble)
        rows = trial.rows(runs)
        adapter = trial.adapter
        threads.append(f"{peer.name} {trial.threads}")
        for row in rows:
            median = statistics.median(row.times)
            ratio = median / statistics.median(rows[0].times)
            table.append(
                f"| {peer.scene} | {row.label} | {row.substeps} | {median:.1f} | {ratio:.2f} "
                f"| {row.accuracy.text} |"
            )
    print("\n".join(table))
    print(f"\nMedians of {runs}; wobble on {adapter}; {os.cpu_count()} processors.")
    print(f"Threads: {', '.join(threads)}.")
