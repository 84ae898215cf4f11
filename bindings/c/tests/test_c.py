"""Builds the programs in C as users would, and runs them. WOBBLE_BUILT is the libraries' folder."""

import os
import re
import shutil
import subprocess
from pathlib import Path

C = Path(__file__).parents[1]
ROOT = C.parents[1]
BUILT = Path(os.environ["WOBBLE_BUILT"])
BEAR = ROOT / "assets/meshes/gummy-bear.obj"
STRICT = ["-std=c99", "-Wall", "-Wextra", "-Wpedantic", "-Werror"]


def run(*command, **options):
    done = subprocess.run(command, check=False, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def run_under_the_leak_checker(source, folder, *arguments):
    linking = [f"-L{BUILT}", f"-Wl,-rpath,{BUILT}", "-lwobble", "-lm"]
    run(
        "cc",
        *STRICT,
        "-fsanitize=leak",
        source,
        f"-I{C}/include",
        *linking,
        "-o",
        folder / "program",
    )
    # Mesa's software driver leaks a little for each shader: version 22 itself, and some LLVMs under it.
    (folder / "known").write_text("leak:libvulkan_lvp\nleak:createIntelJITEventListener\n")
    options = {**os.environ, "LSAN_OPTIONS": f"suppressions={folder / 'known'}"}
    return run(folder / "program", *arguments, cwd=folder, env=options)


def test_the_whole_api_works_and_leaks_nothing(tmp_path):
    assert run_under_the_leak_checker(C / "tests/api.c", tmp_path) == ""


def test_the_example_drops_a_mesh_and_leaks_nothing(tmp_path):
    printed = run_under_the_leak_checker(C / "examples/stairs.c", tmp_path, BEAR)
    assert "mesh meets stairs" in printed and "mesh meets goal" in printed


def test_the_page_drops_a_mesh(tmp_path):
    first, *others = re.findall(r"```c\n(.*?)```", (ROOT / "docs/c.md").read_text(), re.DOTALL)
    shutil.copy(BEAR, tmp_path / "bear.obj")
    # The later blocks go on from the first, before it cleans up.
    opening, closing = first.split("    wobble_simulation_destroy")
    (tmp_path / "page.c").write_text(
        opening + "".join(others) + "wobble_simulation_destroy" + closing
    )
    height, triangles = run_under_the_leak_checker(tmp_path / "page.c", tmp_path).splitlines()[:2]
    assert 0 < float(height.split()[0]) < 1
    assert int(triangles.split()[0]) > 100


def test_cmake_links_both_libraries(tmp_path):
    run("cmake", "-S", C, "-B", tmp_path, f"-DWOBBLE_BUILT={BUILT}")
    run("cmake", "--build", tmp_path)
    for program in ["stairs", "stairs-static"]:
        done = subprocess.run(
            [tmp_path / program, "nothing.obj"], check=False, capture_output=True, text=True
        )
        assert done.returncode == 1 and "cannot read nothing.obj" in done.stderr


def test_the_header_is_cpp_too():
    assert (
        run("c++", "-fsyntax-only", "-Wall", "-Werror", "-x", "c++", C / "include/wobble.h") == ""
    )
