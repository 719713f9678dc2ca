"""Break real imports, one at a time, and count what `undeclared` reports."""

import re
from random import Random

from planted_commits import git, main

PACKAGES = [
    "tenacity",
    "humanize",
    "arrow",
    "toolz",
    "orjson",
    "loguru",
    "cachetools",
    "tabulate",
    "pendulum",
    "boltons",
]
IMPORT = re.compile(r"(?m)^from (\w+(?:\.\w+)+) import (\w+)$")


def planted(clone, places):
    files = git(clone, "ls-tree", "-r", "--name-only", "HEAD", "--").splitlines()
    python = [path for path in files if path.endswith(".py")]
    random = Random(clone.name)
    random.shuffle(python)
    absent = [name for name in PACKAGES if not git(clone, "grep", "-lwi", name, "HEAD")]
    for importer in python:
        text = git(clone, "show", f"HEAD:{importer}")
        for module, name in IMPORT.findall(text)[-1:]:
            ending = "/" + module.replace(".", "/") + ".py"
            home = next((path for path in python if f"/{path}".endswith(ending)), None)
            source = git(clone, "show", f"HEAD:{home}") if home else ""
            if places and re.search(rf"(?m)^(def|class) {name}\b", source):
                places -= 1
                yield "a rename", {home: re.sub(rf"\b{name}\b", f"{name}_2", source)}
                yield "a deleted module", {home: None}
                yield "a moved module", {home: None, home.replace(".py", "_2.py"): source}
                yield "an invented name", {importer: f"{text}\nfrom {module} import made_up\n"}
                yield "an invented module", {importer: f"{text}\nimport {module}_extra\n"}
                yield "a package", {importer: f"{text}\nimport {random.choice(absent)}\n"}
        if not places:
            return


if __name__ == "__main__":
    main(__doc__, "undeclared", planted)
