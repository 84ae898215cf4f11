#!/usr/bin/env python3
"""Times wobble and other solvers in turn on the same scenes, and prints Markdown tables."""

import argparse
from pathlib import Path

import beside_rapier
import matched
from programs import BENCHES, SECONDS, build

SCENES_OF = {
    "rapier": ["cube", "cloth", "pile", "mixed", "large_cube"],
    **{name: [peer.scene] for name, peer in matched.PEERS.items()},
}
DEFAULT_SCENES = ["cube", "cloth", "pile", "mixed", "drop"]


def peer_names(text: str) -> list[str]:
    names = list(SCENES_OF) if text == "all" else list(dict.fromkeys(text.split(",")))
    if not set(names) <= set(SCENES_OF):
        raise argparse.ArgumentTypeError(f"give all, or some of {','.join(SCENES_OF)}")
    return names


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "scenes", nargs="*", help=f"of {', '.join(SECONDS)} (default: the peers', less large_cube)"
    )
    parser.add_argument(
        "--peers",
        type=peer_names,
        default="rapier",
        help=f"all, or some of {','.join(SCENES_OF)} (default: rapier)",
    )
    parser.add_argument("--runs", type=int, default=3, help="to take the median of (default: 3)")
    parser.add_argument("--wobble", type=Path, help="a release build (default: build one)")
    parser.add_argument("--peer", type=Path, help="a release build of rapier-peer (the same)")
    options = parser.parse_args()
    known = list(dict.fromkeys(scene for name in options.peers for scene in SCENES_OF[name]))
    if options.runs < 1 or not set(options.scenes) <= set(known):
        parser.error(f"give at least one run, and scenes among {', '.join(known)}, or more --peers")
    scenes = options.scenes or [scene for scene in DEFAULT_SCENES if scene in known]
    wobble = options.wobble or build(BENCHES.parent, "wobble")

    rapier_scenes = [scene for scene in scenes if scene in SCENES_OF["rapier"]]
    has_rapier = "rapier" in options.peers and bool(rapier_scenes)
    if has_rapier:
        rapier = options.peer or build(BENCHES / "rapier", "rapier-peer")
        beside_rapier.report(rapier_scenes, wobble, rapier, options.runs)
    others = [matched.PEERS[name] for name in options.peers if name != "rapier"]
    others = [peer for peer in others if peer.scene in scenes]
    if has_rapier and others:
        print()
    if others:
        matched.report(others, wobble, options.runs)


if __name__ == "__main__":
    main()
