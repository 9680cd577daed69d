"""`cmake --install`, moved to another place, and programs built against it."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
BUILD = Path(os.environ.get("AMPFORGE", ROOT / "build/bin/ampforge")).resolve().parents[1]
EXAMPLES = ROOT / "examples/library"


def output_of(*command, **options):
    process = subprocess.run(list(map(str, command)), capture_output=True, text=True, timeout=3600, **options)
    assert process.returncode == 0, process.stdout + process.stderr
    return process.stdout


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    folder = tmp_path_factory.mktemp("installation")
    output_of("cmake", "--install", BUILD, "--prefix", folder / "first")
    return (folder / "first").rename(folder / "moved")


def flags_for(prefix):
    environment = {**os.environ, "PKG_CONFIG_PATH": str(prefix / "lib/pkgconfig")}
    return output_of("pkg-config", "--cflags", "--libs", "ampforge", env=environment).split()


def check_top_pairs(program, tmp_path):
    command = [program, "generate", "p p > t t~ j", "-n", 200, "--json", "result.json"]
    output_of(*command, cwd=tmp_path, env={"XDG_CACHE_HOME": str(tmp_path)})
    assert 300 < json.loads((tmp_path / "result.json").read_text())["cross_section_pb"] < 900


def test_the_program_finds_its_own_pdf_and_nothing_leads_back(prefix, tmp_path):
    check_top_pairs(prefix / "bin/ampforge", tmp_path)
    for binary in (prefix / "bin/ampforge", *prefix.glob("lib/*.so")):
        assert str(ROOT) not in output_of("readelf", "-d", binary)
    for text in (*prefix.glob("lib/cmake/*/*"), *prefix.glob("lib/pkgconfig/*")):
        assert str(ROOT) not in text.read_text()


def test_the_library_exports_its_c_functions_alone(prefix):
    names = output_of("nm", "-D", "--defined-only", "-j", prefix / "lib/libampforge.so").split()
    assert "ampforge_me_evaluate" in names
    assert all(name.startswith("ampforge_") for name in names)


def test_pkg_config_builds_the_c_example(prefix, tmp_path):
    flags = flags_for(prefix)
    output_of(
        "cc",
        "-std=c99",
        "-Wall",
        "-Wpedantic",
        "-Werror",
        EXAMPLES / "first.c",
        *flags,
        "-o",
        tmp_path / "first",
    )
    value, refusal = output_of(tmp_path / "first").splitlines()
    point = "250 0 0 250 250 0 0 -250 250 100 0 150.2364803 250 -100 0 -150.2364803"
    expected = output_of(prefix / "bin/ampforge", "me", "g g > t t~", "--momenta", "-", input=point)
    assert float(value) == pytest.approx(float(expected), rel=1e-7)
    assert "particle 3 (t, mass 173 GeV)" in refusal


@pytest.mark.parametrize(
    ("page", "language", "compiler"),
    [("library", "c", "cc"), ("library", "cpp", "c++"), ("fortran", "fortran", "gfortran")],
)
def test_the_manuals_programs_run(prefix, tmp_path, page, language, compiler):
    if not shutil.which(compiler):
        pytest.skip(f"there is no {compiler}")
    source = tmp_path / f"first.{language.replace('fortran', 'f90')}"
    source.write_text((ROOT / f"docs/{page}.md").read_text().split(f"```{language}\n")[1].split("```")[0])
    module = [prefix / "include/ampforge.f90"] if language == "fortran" else []
    output_of(compiler, *module, source, *flags_for(prefix), cwd=tmp_path)
    numbers = list(map(float, output_of(tmp_path / "a.out").split()))
    assert numbers[-1] == pytest.approx(1.17665034 if language == "c" else numbers[0], rel=1e-9)
    assert numbers[0] > 0


@pytest.mark.slow
@pytest.mark.parametrize("way", ["wheel", "git"])
def test_pip_installs_the_command_and_the_package(tmp_path, way):
    """From the last commit, in a clone that is deleted afterwards."""
    clone, programs = tmp_path / "clone", tmp_path / "venv/bin"
    output_of("git", "clone", ROOT, clone)
    output_of(sys.executable, "-m", "venv", tmp_path / "venv")
    if way == "wheel":
        output_of(programs / "pip", "wheel", "--no-deps", clone, cwd=tmp_path)
    output_of(programs / "pip", "install", *list(tmp_path.glob("*.whl")) or [f"git+file://{clone}"])
    shutil.rmtree(clone)
    check_top_pairs(programs / "ampforge", tmp_path)
    code = "import ampforge; print(len(ampforge.generate('p p > t t~', 10).events))"
    assert output_of(programs / "python", "-c", code, cwd=tmp_path) == "10\n"


@pytest.mark.skipif(not shutil.which("gfortran"), reason="there is no Fortran compiler")
def test_find_package_builds_the_cpp_and_fortran_examples(prefix, tmp_path):
    strict = "-DCMAKE_Fortran_FLAGS=-std=f2008 -fcheck=all -ffpe-trap=invalid,zero,overflow"
    output_of("cmake", "-S", EXAMPLES, "-B", tmp_path, "-G", "Ninja", f"-DCMAKE_PREFIX_PATH={prefix}", strict)
    output_of("cmake", "--build", tmp_path, "--parallel", 1)

    for line in output_of(tmp_path / "mass_scan").splitlines():
        mass, mean = map(float, line.split())
        strong = 4 * 3.14159265 * 0.118
        assert mean == pytest.approx(strong**2 * 8 / 27 * (1 + 2 * mass**2 / 500**2), rel=5e-3)

    borns, drawn, refusal = output_of(tmp_path / "born").splitlines()
    born, from_colour, from_spin = map(float, borns.split())
    value, *numbers = map(float, drawn.split())
    assert [from_colour, from_spin, value * (0.1 / 0.118) ** 3] == pytest.approx([born] * 3, rel=1e-9)
    assert set(numbers[:5]) <= {-1, 1}
    assert sorted(numbers[5:]) == [0, 0, 501, 501, 502, 502, 503, 503, 504, 504]
    assert "momenta must have the extents 4, 5, 100" in refusal
