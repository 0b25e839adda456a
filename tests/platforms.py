"""Resolve what `make run` installs for each platform, from wheels alone: `python -m tests.platforms`."""

import os
import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path

from packaging.requirements import Requirement

ROOT = Path(__file__).parent.parent
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
PYTHONS = ("3.11", "3.12", "3.13", "3.14", "3.15")
# uv's name for each platform, Python's, the processor and the version of macOS.
PLATFORMS = {
    "Linux": ("x86_64-manylinux_2_28", "linux", "x86_64", None),
    "Linux on Arm": ("aarch64-manylinux_2_28", "linux", "aarch64", None),
    "Windows": ("x86_64-pc-windows-msvc", "win32", "AMD64", None),
    "macOS 14": ("aarch64-apple-darwin", "darwin", "arm64", 14),
    "macOS 13": ("aarch64-apple-darwin", "darwin", "arm64", 13),
    "Intel Mac": ("x86_64-apple-darwin", "darwin", "x86_64", 13),
}
# Pure Python, so it needs no wheel.
FROM_SOURCE = "liac-arff,surgeo"


def applying(lines, platform, python):
    """The requirements that apply there. uv is not left to decide, since it leaves `platform_version` blank."""
    _, system, machine, macos = PLATFORMS[platform]
    kernel = f"Darwin Kernel Version {macos + 9}.6.0" if macos else "1"
    markers = {"sys_platform": system, "platform_machine": machine, "platform_version": kernel}
    markers |= {"python_version": python, "python_full_version": f"{python}.0"}
    for needed in map(Requirement, lines):
        if needed.marker and not needed.marker.evaluate(markers):
            continue
        if needed.name == PROJECT["name"]:
            for extra in needed.extras:
                yield from applying(PROJECT["optional-dependencies"][extra], platform, python)
        else:
            yield f"{needed.name}{needed.specifier}"


def resolve(platform, python, folder):
    pins = (ROOT / "constraints.txt").read_text(encoding="utf-8").splitlines()
    wanted = {"needed": [*PROJECT["dependencies"], "fairdash[all]"], "pins": [p for p in pins if p[0] != "#"]}
    for name, lines in wanted.items():
        (folder / f"{name}.txt").write_text("\n".join(applying(lines, platform, python)))
    target, *_, macos = PLATFORMS[platform]
    options = (
        f"--python-platform {target} --python-version {python} --only-binary :all: --no-binary {FROM_SOURCE}"
    )
    return subprocess.run(
        [
            sys.executable,
            "-m",
            "uv",
            "pip",
            "compile",
            "needed.txt",
            "--constraint",
            "pins.txt",
            *options.split(),
        ],
        env={**os.environ, "MACOSX_DEPLOYMENT_TARGET": f"{macos or 14}.0"},
        cwd=folder,
        capture_output=True,
        text=True,
    )


def main():
    failed = False
    with tempfile.TemporaryDirectory() as folder:
        for platform in PLATFORMS:
            for python in PYTHONS:
                ran = resolve(platform, python, Path(folder))
                lacking = [name for name in ("torch", "onnxruntime") if f"\n{name}==" not in ran.stdout]
                outcome = f"all but {' and '.join(lacking)}" if lacking else "all"
                print(f"{platform}, Python {python}: {ran.stderr if ran.returncode else outcome}")
                failed |= bool(ran.returncode)
    sys.exit(failed)


if __name__ == "__main__":
    main()
