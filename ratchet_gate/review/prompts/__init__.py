"""A prompt is the role's brief, the material, and the form of the answer."""

from collections.abc import Mapping
from importlib.resources import files
from string import Template

from ratchet_gate.result import digest
from ratchet_gate.review.bundle import Bundle, require_small


def prompt_for(role: str, form: str, bundle: Bundle, own_material: Mapping[str, str]) -> str:
    material = {
        **own_material,
        "COMMITS": bundle.commits,
        "GATE FINDINGS": bundle.findings,
        "DIFF": bundle.diff,
    }
    # No text can hold its own hash, so none can close its section early.
    mark = digest(*material.values())
    sections = []
    for name, text in material.items():
        body = text.strip("\n") or "None."
        sections.append(f"BEGIN {name} {mark}\n{body}\nEND {name} {mark}")
    frame = Template(_read("material")).substitute(mark=mark, sections="\n\n".join(sections))
    prompt = "\n".join([_read(role), frame, _read(form)])
    require_small(prompt, f"the material for the {role} reviewer")
    return prompt


def _read(name: str) -> str:
    return files(__name__).joinpath(f"{name}.txt").read_text(encoding="utf-8")
