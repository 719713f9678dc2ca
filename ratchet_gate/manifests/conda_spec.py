"""One package as conda, mamba and pixi name it."""

import re

from packaging.utils import canonicalize_name

from ratchet_gate.manifests.model import Dependency, Manifest, lowest_version

_SPEC = re.compile(r"(?:\S*::)?(?P<name>\w[\w.-]*)(?P<version>.*)")  # channel::name=1.2=build
_FILE = re.compile(r"(?:.*/)?(?P<name>[\w.-]+)-(?P<version>\d[^-/]*)-[^-/]+\.(?:conda|tar\.bz2)\b")
_BUILD = re.compile(r"(?<=[\w*])[= ][\w*]+$")
_VIRTUAL = "__"  # __glibc and __cuda describe the machine

# What pip calls a package that conda calls otherwise, apart from those that end in -base.
_PIP_NAMES = {
    "brotli-python": ("brotli",),
    "dask-core": ("dask",),
    "docker-py": ("docker",),
    "msgpack-python": ("msgpack",),
    "opencv": ("opencv-python", "opencv-python-headless"),
    "psycopg2": ("psycopg2-binary",),
    "py-opencv": ("opencv-python", "opencv-python-headless"),
    "py-xgboost": ("xgboost",),
    "pyqt": ("pyqt5", "pyqt6"),
    "pytables": ("tables",),
    "python-blosc": ("blosc",),
    "python-build": ("build",),
    "python-duckdb": ("duckdb",),
    "python-graphviz": ("graphviz",),
    "python-kaleido": ("kaleido",),
    "python-kubernetes": ("kubernetes",),
    "python-xxhash": ("xxhash",),
    "pytorch": ("torch",),
    "pytorch-cpu": ("torch",),
    "pytorch-gpu": ("torch",),
    "redis-py": ("redis",),
}


def add_spec(manifest: Manifest, spec: str, line: int) -> None:
    """Record a specification, or the address of a package's file."""
    package = _FILE.match(spec) or _SPEC.match(spec)
    if not package:
        manifest.faults.append(f"line {line} is not a conda package")
    elif package["version"].startswith("://"):
        manifest.unchecked.append(f"line {line} names no package")
    else:
        add_package(manifest, package["name"], _BUILD.sub("", package["version"]), line)


def add_package(manifest: Manifest, name: str, version: str, line: int) -> None:
    if name.startswith(_VIRTUAL):
        return
    name = canonicalize_name(name.lstrip("_"))
    lowest = lowest_version(version)
    other_names = _PIP_NAMES.get(name, (name.removesuffix("-base"),))
    manifest.dependencies.append(Dependency(name, line, lowest=lowest, other_names=other_names))
    if name == "python" and lowest:
        manifest.lowest_python = min(lowest, manifest.lowest_python or lowest)
