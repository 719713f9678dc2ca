"""`native`, for a dependency whose job the standard library or the browser does."""

from collections.abc import Iterator, Sequence

from ratchet_gate.detectors.model import ManifestDetector, PackageHit, Surroundings
from ratchet_gate.detectors.native import npm_packages, python_packages
from ratchet_gate.manifests.declarations import Declaration, by_package
from ratchet_gate.manifests.formats import PYTHON
from ratchet_gate.manifests.model import Version

# With any of these, code runs where much of a browser is missing.
_NO_BROWSER = ("jsdom", "jest-environment-jsdom", "happy-dom", "react-scripts", "react-native")
_IN_TESTS = "jsdom lacks it, so tests may need the package."


def find(new: Sequence[Declaration], surroundings: Surroundings) -> Iterator[PackageHit]:
    for declarations in by_package(new):
        ecosystem, name = declarations[0].key
        if ecosystem == PYTHON and name in python_packages.PACKAGES:
            yield from _in_python(name, declarations, surroundings)
        elif ecosystem == "npm" and name in npm_packages.PACKAGES:
            yield from _in_browsers(name, declarations, surroundings)


def _in_python(
    name: str, declarations: list[Declaration], surroundings: Surroundings
) -> Iterator[PackageHit]:
    row = python_packages.PACKAGES[name]
    replaced = []
    versions = []
    for declared in declarations:
        since = _first_python(row, declared.dependency.lowest)
        if since is None or declared.dependency.is_backport:
            continue
        lowest = declared.manifest.lowest_python or surroundings.lowest_python(declared.path)
        if since <= lowest:
            replaced.append(declared)
            versions.append(since)
    if not replaced:
        return
    lacks = row.lacks
    if row.lacks_names and surroundings.python_mentions(row.lacks_names):
        lacks = f"It has nothing like `{'` or `'.join(row.lacks_names)}`."
    major, minor = max(versions)
    where = f"in the standard library since Python {major}.{minor}"
    yield _hit(replaced, where, row.replacement, row.how, lacks)


def _first_python(row: python_packages.Row, release: Version | None) -> Version | None:
    """The first Python that has all of this release of the package, if one is known to."""
    if release is None or not row.releases:
        return row.since
    for python, newest_release in row.releases.items():
        if release <= newest_release:
            return python
    return None


def _in_browsers(
    name: str, declarations: list[Declaration], surroundings: Surroundings
) -> Iterator[PackageHit]:
    row = npm_packages.PACKAGES[name]
    replaced = [declared for declared in declarations if _has_replacement(declared, row)]
    if not replaced:
        return
    lacks = row.lacks
    if not row.is_in_jsdom:
        runs_without_browser = any(("npm", each) in surroundings.declared for each in _NO_BROWSER)
        is_for_development = all(each.dependency.is_for_development for each in replaced)
        if runs_without_browser and is_for_development:
            return
        if runs_without_browser or is_for_development:
            lacks = f"{lacks} {_IN_TESTS}".strip()
    yield _hit(
        replaced, f"in every major browser since {row.year}", row.replacement, row.how, lacks
    )


def _has_replacement(declared: Declaration, row: npm_packages.Row) -> bool:
    """Whether the oldest platforms that its package.json names have it."""
    manifest = declared.manifest
    lacks_it_in_node = manifest.lowest_node is not None and manifest.lowest_node < (row.node, 0)
    return not lacks_it_in_node and not manifest.supports_old_browsers


def _hit(
    declarations: list[Declaration], where: str, replacement: str, how: str, lacks: str
) -> PackageHit:
    name = declarations[0].dependency.name
    advice = f"Use `{replacement}`, and remove `{name}` from the manifest. {how}".strip()
    if not lacks:
        return PackageHit(declarations, f"What `{name}` does is {where}.", advice)
    return PackageHit(
        declarations,
        message=f"What `{name}` is mostly used for is {where}. {lacks}",
        advice=f"{advice} If you need what is lacking, say so and keep the package.",
        grade="likely",
    )


DETECTOR = ManifestDetector(tag="native", rule=find, runs_in_audits=True)
