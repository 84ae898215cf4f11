"""Two fingers close on a gummy ball until they feel enough force, and then lift it.

python gripper.py gripper.gif
"""

import sys

import wobble

GRIP = 4.0
"""On each finger, N."""
GAIN = 1e-4
"""How far a finger closes in a frame for each newton that it is short of that, m."""
LIFT_SPEED = 0.1


def main(film: str) -> None:
    scene = wobble.Scene(
        camera={"position": [0.15, 0.2, 0.55], "target": [0, 0.08, 0]},
        collider=[{"shape": "plane"}],
    )
    simulation = wobble.Simulation(scene, forces=True)
    ball = simulation.add_body(
        shape={"sphere": 0.04}, position=[0, 0.04, 0], resolution=5, material="gummy", friction=1
    )
    gap, height = 0.05, 0.05
    fingers = {
        side: simulation.add_collider(
            shape={"box": [0.01, 0.08, 0.08]}, position=[side * gap, height, 0], friction=1
        )
        for side in (-1, 1)
    }

    clip, is_lifting = wobble.Clip(fps=15), False
    while height < 0.12 and simulation.time < 5:
        forces = {side: simulation.force_on(finger)[0] for side, finger in fingers.items()}
        squeeze = (forces[1][0] - forces[-1][0]) / 2
        gap -= GAIN * (GRIP - squeeze)
        is_lifting = is_lifting or squeeze > 0.9 * GRIP
        height += LIFT_SPEED * simulation.frame_time * is_lifting
        for side, finger in fingers.items():
            simulation.move_collider(finger, [side * gap, height, 0])
        simulation.step()
        if simulation.frame % 4 == 0:
            clip.frames.append(simulation.render(size=(320, 240), forces=True))
    clip.save(film)

    state = simulation.read().body(ball)
    load = -sum(force[1] for force in forces.values())
    print(f"the ball is {state.center[1]:.3f} m up, squeezed with {squeeze:.2f} N")
    print(f"the fingers carry {load:.2f} N, and it weighs {9.81 * state.mass:.2f} N")


if __name__ == "__main__":
    main(sys.argv[1] if len(sys.argv) > 1 else "gripper.gif")
