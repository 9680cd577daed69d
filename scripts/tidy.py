"""Runs clang-tidy over a CMake build. Usage: tidy.py BUILD_FOLDER [FOLDER...]

Nearly all of clang-tidy's time goes into library headers, so the sources of a target are checked as
one translation unit.
"""

import json
import os
import re
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


@dataclass
class Target:
    name: str
    sources: list[Path] = field(default_factory=list)
    flags: list[str] = field(default_factory=list)


def read_targets(build: Path) -> list[Target]:
    targets: dict[str, Target] = {}
    for entry in json.loads((build / "compile_commands.json").read_text()):
        source = Path(entry["file"])
        if source.is_relative_to(build) and "Unity" not in source.parts:
            continue  # Generated from data.
        name = re.findall(r"CMakeFiles/([^/]+)\.dir/", entry["command"])[0]
        target = targets.setdefault(name, Target(name))
        target.sources.append(source)
        words = shlex.split(entry["command"].replace("-isystem ", "-isystem"))
        flags = [word for word in words if word.startswith(("-I", "-isystem", "-D", "-std"))]
        # nanobind defines a package's name, whose hyphen would be taken for an unguarded subtraction.
        flags = [flag.replace("-backend", "_backend") if flag.startswith("-DNB_") else flag for flag in flags]
        target.flags += [flag for flag in flags if flag not in target.flags]
    return list(targets.values())


def findings(target: Target, sources: list[Path], build: Path) -> str:
    unit = build / "tidy" / f"{target.name}.cpp"
    unit.write_text("".join(f'#include "{source}"\n' for source in sources))
    command = ["clang-tidy", "--quiet", f"--config-file={ROOT / '.clang-tidy'}", str(unit), "--"]
    result = subprocess.run([*command, *target.flags], capture_output=True, text=True, check=False)
    if "[clang-diagnostic-error]" in result.stdout and len(sources) > 1:
        # Two files may use one file-local name.
        half = len(sources) // 2
        return findings(target, sources[:half], build) + findings(target, sources[half:], build)
    return "" if result.returncode == 0 else result.stdout + result.stderr or f"{target.name}: crashed\n"


def main() -> int:
    build = Path(sys.argv[1]).resolve()
    (build / "tidy").mkdir(exist_ok=True)
    wanted = tuple(f"_{folder}" for folder in sys.argv[2:])
    targets = [target for target in read_targets(build) if not wanted or target.name.endswith(wanted)]
    failed = False
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        for text in pool.map(lambda target: findings(target, target.sources, build), targets):
            print(text, end="", flush=True)
            failed |= bool(text)
    print(f"clang-tidy: {len(targets)} targets, {'findings above' if failed else 'no findings'}")
    return int(failed or not targets)


if __name__ == "__main__":
    sys.exit(main())
