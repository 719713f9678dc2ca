"""The repositories and staged changes that the benchmark times."""

import builtins
import keyword
import re
import shutil
import string
import subprocess
import sys
from functools import cache, partial

RELEASE = "django==6.1.3"
TARGET = "django/db/models/query.py"
FUNCTIONS = {
    "a new function": """
def describe_fields(queryset, limit):
    names = [field.name for field in queryset.model._meta.concrete_fields]
    if len(names) > limit:
        return ", ".join(names[:limit]) + " and more"
    return ", ".join(names)
""",
    "a function of common words": """
def first_value(mapping, keys):
    for key in keys:
        if mapping.get(key):
            return mapping.get(key)
    return None
""",
    "a wrapper, which is reported": """
def _prefetch(instances, *lookups):
    return prefetch_related_objects(instances, *lookups)
""",
}
# Ten lines. The number makes each body a different one.
FILLER = """

def summarise_batch_{0}(rows, limit):
    kept = [row for row in rows if row.weight_{0} > limit]
    if not kept:
        raise ValueError("no row of batch {0} is heavy enough")
    total = 0
    for row in sorted(kept, key=str):
        total += row.score_{0}(limit)
    return total / len(kept)
"""
HUGE = "django/huge.py"
# Fifteen lines. The number makes each a different one.
NESTED = """
    def route_{0}(request, limit=10):
        rows = store.load_{0}(request.user, limit)
        if not rows:
            return reply.empty_{0}(request)
        pages = []
        for row in rows:
            if row.is_hidden_{0}:
                continue
            pages.append(row.render_{0}(request.language))
        request.session.note_{0}(len(pages))
        return reply.listing_{0}(pages)

    app.add("/page/{0}", route_{0})

"""
TEN_LINES = """\
        latest = max(rows, key=store.age_of)
        if latest.is_stale(request.clock):
            store.refresh(latest.identifier, force=True)
            request.warn("stale", latest.title)
        totals = {}
        for entry in latest.entries():
            totals[entry.currency] = entry.amount * latest.rate
        request.session.remember(totals)
        if len(totals) > limit:
            raise reply.TooMany(limit)
"""
WORD = re.compile(r"(?<![\\\dA-Za-z])[A-Za-z]{4,}")
MEANINGFUL = [
    *keyword.kwlist,
    *sys.stdlib_module_names,
    "self match case test tests docs migrations vendor toml",
]
KEPT = set(WORD.findall(" ".join([*MEANINGFUL, *dir(builtins), *dir(str), *dir(dict), *dir(list)])))


def git(tree, *args):
    settings = ["-c", "user.name=bench", "-c", "user.email=bench@example.com", "-c", "gc.auto=0"]
    subprocess.run(["git", *settings, *args], cwd=tree, check=True)


def commit_all(tree):
    for step in (["init", "-q"], ["add", "-Af"], ["commit", "-qm", RELEASE], ["gc", "-q"]):
        git(tree, *step)
    return tree


def django(scratch, source):
    """From an unpacked source release, or else from pip."""
    if not source:
        download = [
            "download",
            "-q",
            "--no-deps",
            "--no-binary",
            "django",
            "--ignore-requires-python",
            RELEASE,
        ]
        subprocess.run([sys.executable, "-m", "pip", *download], cwd=scratch, check=True)
        subprocess.run(
            ["tar", "xf", *scratch.glob("*.tar.gz"), "--no-same-owner"], cwd=scratch, check=True
        )
        [source] = (path for path in scratch.iterdir() if path.is_dir())
    return commit_all(
        shutil.copytree(source, scratch / "once", ignore=shutil.ignore_patterns(".git"))
    )


def tenfold(once):
    """Django and nine disguises of it.

    Plain copies would be one blob to git, and all duplicates to the gate.
    """
    tree = shutil.copytree(once, once.with_name("tenfold"), ignore=shutil.ignore_patterns(".git"))
    files = [file for file in tree.rglob("*") if file.is_file()]
    for shift in range(1, 10):
        disguise = partial(WORD.sub, lambda word, shift=shift: shifted(word[0], shift))
        for file in files:
            copy = tree / f"part{shift}" / disguise(str(file.relative_to(tree)))
            copy.parent.mkdir(parents=True, exist_ok=True)
            data = file.read_bytes()
            is_text = file.suffix in (".py", ".txt")
            copy.write_bytes(
                disguise(data.decode("latin-1")).encode("latin-1") if is_text else data
            )
    return commit_all(tree)


@cache
def shifted(word, shift):
    alphabets = (string.ascii_lowercase, string.ascii_uppercase)
    table = str.maketrans(
        "".join(alphabets), "".join(letters[shift:] + letters[:shift] for letters in alphabets)
    )
    return word if word in KEPT else word.translate(table)


def stage(tree, additions):
    """Stage HEAD with text added to the end of some files."""
    git(tree, "reset", "-q", "--hard")
    for path, text in additions.items():
        with (tree / path).open("a", encoding="utf-8") as file:
            file.write("\n" + text)
    git(tree, "add", "-u")


def stage_edit_in_huge_function(tree):
    """Commits a function of 9,000 lines with 600 nested ones, and stages ten more in one."""
    git(tree, "reset", "-q", "--hard")
    text = "def register(app, store, reply):" + "".join(map(NESTED.format, range(600)))
    text += "\nif __name__ == '__main__':\n    register(None, None, None)\n"
    (tree / HUGE).write_text(text, encoding="utf-8")
    git(tree, "add", HUGE)
    git(tree, "commit", "-qm", "Add a huge function")
    place = "        request.session.note_300("
    (tree / HUGE).write_text(text.replace(place, TEN_LINES + place), encoding="utf-8")
    git(tree, "add", HUGE)


def large_change(tree):
    """3,000 lines in 50 files, taken at even steps from the smallest to the largest."""
    files = sorted((file.stat().st_size, file) for file in tree.glob("django/**/*.py"))
    files = [
        file
        for size, file in files
        if size > 1000 and not {"migrations", "locale"} & set(file.parts)
    ]
    chosen = [files[(len(files) - 1) * step // 49] for step in range(50)]
    return {
        file: "".join(map(FILLER.format, range(6 * n, 6 * n + 6)))[1:]
        for n, file in enumerate(chosen)
    }
