"""Figures of accuracy. Every program's shapes go through the same code."""

import math
import statistics
from dataclasses import dataclass
from typing import TypedDict

Points = list[list[float]]


class Shape(TypedDict):
    """A body's surface at one moment. Only the first moment need have triangles."""

    vertices: Points
    triangles: list[list[int]]


@dataclass
class Motion:
    """One body's points at even intervals from the start. A run that blew up has no samples."""

    samples: list[Points]
    triangles: list[list[int]]


def volume(vertices: Points, triangles: list[list[int]]) -> float:
    total = 0.0
    for triangle in triangles:
        a, b, c = (vertices[corner] for corner in triangle)
        total += sum(a[i - 2] * (b[i - 1] * c[i] - b[i] * c[i - 1]) for i in range(3))
    return total / 6


def volume_kept(first: list[Shape], last: list[Shape]) -> str:
    before = sum(volume(body["vertices"], body["triangles"]) for body in first)
    after = sum(volume(end["vertices"], body["triangles"]) for body, end in zip(first, last))
    return f"{after / before:.1%} of its volume"


def threads(start: Points, triangles: list[list[int]]) -> list[tuple[int, int]]:
    """The edges along the threads of a level sheet; its diagonals only show shear."""
    edges = {tuple(sorted((t[i - 1], t[i]))) for t in triangles for i in range(3)}
    return [
        (a, b)
        for a, b in edges
        if min(abs(start[a][axis] - start[b][axis]) for axis in (0, 2)) < 1e-5
    ]


def strains(start: Points, end: Points, edges: list[tuple[int, int]]) -> list[float]:
    return [abs(math.dist(end[a], end[b]) / math.dist(start[a], start[b]) - 1) for a, b in edges]


def stretch(first: Shape, last: Shape) -> str:
    start = first["vertices"]
    found = strains(start, last["vertices"], threads(start, first["triangles"]))
    return f"stretch {statistics.mean(found):.2%} mean, {max(found):.0%} worst"


def mean_stretch(motion: Motion) -> float:
    """Over the threads and the whole run. At one moment it depends on the phase of the swing."""
    start, *later = motion.samples
    edges = threads(start, motion.triangles)
    return statistics.fmean(statistics.fmean(strains(start, end, edges)) for end in later)


def heights(motion: Motion) -> list[float]:
    return [statistics.fmean(y for _, y, _ in points) for points in motion.samples]


def height_error(motion: Motion, converged: Motion) -> float:
    """The root mean square over the run, m."""
    return math.dist(heights(motion), heights(converged)) / math.sqrt(len(motion.samples) - 1)


def rebound(motion: Motion) -> float:
    """How high a dropped body's middle gets once it has first turned upwards, m."""
    path = heights(motion)
    turn = next((i for i in range(1, len(path)) if path[i] > path[i - 1]), len(path) - 1)
    return max(path[turn:])
