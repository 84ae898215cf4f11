"""The page, the examples and the types say what the package does."""

import json
import re
import runpy
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import wobble

PACKAGE = Path(__file__).parents[1]
ROOT = PACKAGE.parents[1]
PAGE = "\n".join(
    re.findall(r"```python\n(.*?)```", (ROOT / "docs/python.md").read_text(), re.DOTALL)
)


@pytest.fixture
def figures_of(tmp_path, monkeypatch, capsys):
    """Runs an example in this process, whose shaders are compiled, and gives the numbers it prints."""

    def run(name):
        monkeypatch.chdir(tmp_path)
        monkeypatch.setattr(sys, "argv", [name])
        runpy.run_path(PACKAGE / "examples" / name, run_name="__main__")
        return [float(number) for number in re.findall(r"\d+\.?\d*", capsys.readouterr().out)]

    return run


def test_the_springs_follow_their_exact_curves(figures_of, tmp_path):
    percentages = figures_of("spring_lab.py")[1::2]
    assert len(percentages) == 3 and max(percentages) < 2
    assert (tmp_path / "springs.png").exists()


def test_the_gripper_holds_its_force_and_carries_the_weight(figures_of):
    height, squeeze, load, weight = figures_of("gripper.py")
    assert height > 0.09 and squeeze == pytest.approx(4, rel=0.1)
    assert load == pytest.approx(weight, rel=0.1)


def test_the_fit_finds_the_modulus(figures_of):
    made_up, found, _ = figures_of("fit_modulus.py")
    assert found == pytest.approx(made_up, rel=0.03)


def test_the_page_runs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(ROOT / "assets/meshes/gummy-bear.obj", "bear.obj")
    Path("page.py").write_text(PAGE)
    assert runpy.run_path("page.py")["height"] < 1


def test_the_types_accept_the_page_and_refuse_a_wrong_key(tmp_path):
    wrong = "wobble.Simulation().add_body(shape='plane', positon=[0, 1, 0])"
    (tmp_path / "page.py").write_text(f"{PAGE}\n{wrong}\n")
    command = [sys.executable, "-m", "mypy", "--strict", "--no-error-summary", "page.py"]
    said = subprocess.run(command, cwd=tmp_path, check=False, capture_output=True, text=True).stdout
    [error] = [line for line in said.splitlines() if ": error:" in line]
    assert 'Unexpected keyword argument "positon"' in error


def test_the_stubs_match_the_native_module(tmp_path):
    command = [sys.executable, "-m", "mypy.stubtest", "wobble._native"]
    done = subprocess.run(command, cwd=tmp_path, check=False, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout


def test_the_typed_keys_are_those_of_the_schema():
    generated = runpy.run_path(PACKAGE / "generate_keys.py")["module"](
        json.loads(wobble._native.schema())
    )
    assert generated == (PACKAGE / "python/wobble/keys.py").read_text(), "run generate_keys.py"
