"""Measure how a check grows with its manifests: python benchmarks/growth_manifests.py"""

import tempfile
from pathlib import Path

import trees
from growth import TARGET
from timing import COMMIT, SLOW_RUNS, compare

FEW = 1000
MANY = 10000
PART_OF_A_FOLDER = 10  # where each entry takes a file or two, there are fewer


def repeated(entry, size):
    return "".join(entry.format(number) for number in range(size))


def one_file(path, start, entry, end=""):
    return lambda size: {path: start + repeated(entry, size) + end}


def includes(size):
    files = {f"lists/{number}.list": f"p{number}\n" for number in range(size // PART_OF_A_FOLDER)}
    return files | {"requirements.txt": "".join(f"-r {path}\n" for path in files)}


def below_one_project(size):
    files = {f"p{number}/requirements.txt": "pytz\n" for number in range(size // PART_OF_A_FOLDER)}
    return files | {"pyproject.toml": repeated("key{} = 1\n", size // PART_OF_A_FOLDER)}


CASES = {
    "commented TOML arrays": one_file(
        "pyproject.toml", "[dependency-groups]\n", 'g{} = [\n  "a",  # why\n]\n'
    ),
    "comments under a pin": one_file("requirements.txt", "a==1\n  # via\n", "  #   package{}\n"),
    "requirements": one_file("requirements.txt", "", "p{}==1  # why\n"),
    "ignore comments": one_file("requirements.txt", "", "p{}  # ratchet-ignore: why\n"),
    "gems": one_file("Gemfile", "", "gem 'p{}', '~> 1.0', require: false  # why\n"),
    "conda packages": one_file("environment.yml", "dependencies:\n", "  - p{}=1  # why\n"),
    "commented JSON entries": one_file(
        "package.json", '{"dependencies": {\n', '"p{}": "1", // why\n', "}}"
    ),
    "Go tools": one_file("go.mod", "", "tool a.io/p{0}/cmd\nrequire a.io/p{0} v1 // indirect\n"),
    "unclosed script blocks": one_file("script.py", "", "# /// script\n# {}\n"),
    "included files (a tenth)": includes,
    "manifests in a project (a tenth)": below_one_project,
}


def staged(folder, files):
    """A repository whose staged change adds these files."""
    folder.mkdir()
    (folder / "README.md").touch()
    trees.commit_all(folder)
    for path, text in files.items():
        (folder / path).parent.mkdir(exist_ok=True)
        (folder / path).write_text(text, encoding="utf-8")
    trees.git(folder, "add", "-A")
    return folder


if __name__ == "__main__":
    for label, files_of in CASES.items():
        with tempfile.TemporaryDirectory() as scratch:
            few = staged(Path(scratch, "few"), files_of(FEW))
            many = staged(Path(scratch, "many"), files_of(MANY))
            compare(f"{MANY} {label} / {FEW}", TARGET, SLOW_RUNS, (many, COMMIT), (few, COMMIT))
