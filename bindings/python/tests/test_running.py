"""Copies, threads and signals."""

import os
import signal
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import wobble

SETUP = {"forces": True, "every_feature": True}
# A test that is not interrupted should fail in the end, and not hang.
LONG = 10**5


def particles(simulation):
    return simulation.read().bodies[0].particles


def interrupt_when(condition):
    # A process that a shell runs in the background starts with Ctrl-C ignored.
    signal.signal(signal.SIGINT, signal.default_int_handler)

    def watch():
        while not condition():
            threading.Event().wait(0.01)
        os.kill(os.getpid(), signal.SIGINT)

    threading.Thread(target=watch, daemon=True).start()


def test_each_copy_has_its_own_values_and_reset_and_the_bits_that_it_would_alone(scene):
    values = [{"cube.material.young": 2e4}, {"world.gravity": [0, -2, 0]}, {}]
    batch = wobble.Batch(scene, values, **SETUP)
    batch.step(10)
    batch.reset(0)
    values[2] = {"cube.position.y": 0.3}
    batch.reset(2, values[2])
    batch.step(15)
    assert [copy.frame for copy in batch] == [15, 25, 15]
    for copy, own in zip(batch, values, strict=True):
        alone = wobble.Simulation(scene.with_values(own), **SETUP)
        alone.step(copy.frame)
        assert np.array_equal(particles(copy), particles(alone))
    assert not np.array_equal(particles(batch[0]), particles(batch[2]))


def test_threads_that_share_the_device_read_their_own_results(scene):
    def run(_):
        simulation, states = wobble.Simulation(scene, **SETUP), []
        for _ in range(20):
            simulation.step()
            states.append(particles(simulation))
        return states

    with ThreadPoolExecutor(4) as pool:
        assert all(np.array_equal(states, run(0)) for states in pool.map(run, range(4)))


def test_another_thread_runs_during_a_step_and_ctrl_c_stops_it(scene):
    batch, idle = wobble.Batch(scene, 2, **SETUP), wobble.Simulation(scene, **SETUP)
    interrupt_when(lambda: idle.step(3) or batch[0].frame > 0)
    with pytest.raises(KeyboardInterrupt):
        batch.step(LONG)
    stopped = batch[0].frame
    batch.step()
    assert batch[0].frame == batch[1].frame == stopped + 1


def test_ctrl_c_stops_a_bake_and_keeps_the_earlier_file(scene, tmp_path):
    path = tmp_path / "cube.glb"
    path.write_text("earlier")
    interrupt_when(lambda: len(list(tmp_path.iterdir())) > 1)
    with pytest.raises(KeyboardInterrupt):
        scene.bake(path, seconds=LONG / 60, fps=0.01)
    assert list(tmp_path.iterdir()) == [path] and path.read_text() == "earlier"


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_a_forked_process_is_refused_and_does_not_hang(simulation):
    child = os.fork()
    if child == 0:
        try:
            simulation.step()
        except wobble.DeviceError as error:
            os._exit(0 if "spawn" in str(error) else 1)
        os._exit(1)
    assert os.waitpid(child, 0)[1] == 0
