"""A real validator accepts every cart's and scenario's files, and refuses them once a field is misspelt."""

import copy
import json
import subprocess
import tempfile
from pathlib import Path

import json5
from jsonschema import Draft7Validator
from tally import CONSOLE, REPOSITORY, expect, finish

# Objects whose keys are the author's own, and among them those that are free all the way down.
MAPS = {
    "buttons",
    "animations",
    "tracks",
    "curves",
    "morphs",
    "swaps",
    "materials",
    "scale",
    "bones",
    "weights",
    "states",
    "labels",
}
FREE = {"state", "saves", "value"}


def validators():
    with tempfile.TemporaryDirectory() as cart:
        Path(cart, "main.lua").touch()
        subprocess.run([CONSOLE, "setup", cart], check=True, capture_output=True)
        schemas = {
            path.name.split(".")[0]: json.loads(path.read_bytes()) for path in Path(cart, ".marrow/schemas").iterdir()
        }
    for schema in schemas.values():
        Draft7Validator.check_schema(schema)
    return {name: Draft7Validator(schema) for name, schema in schemas.items()}


def documents():
    """Each file of the project that has a format, with that format's name."""
    for folder in ("carts", "scenarios", "tests/samples"):
        for path in sorted((REPOSITORY / folder).rglob("*.json")):
            document = json5.loads(path.read_text(encoding="utf-8"))
            format_ = document.get("veduta") if isinstance(document, dict) else None
            if format_ or path.name == "cart.json":
                yield path.relative_to(REPOSITORY), (format_ or "cart").split("/")[0], document


def fields(value, way=(), kind=(), is_map=False):
    """The way to each of the format's own fields, and that way without indices or the author's names."""
    if isinstance(value, list):
        for index, item in enumerate(value):
            yield from fields(item, way + (index,), kind, is_map)
    elif isinstance(value, dict):
        for key, item in value.items():
            if is_map:
                yield from fields(item, way + (key,), kind)
                continue
            yield way + (key,), kind + (value.get("shape"), key)
            if key not in FREE:
                names_things = key in MAPS and (isinstance(item, dict) or key == "weights")
                yield from fields(item, way + (key,), kind + (key,), names_things)


def with_misspelt(document, way):
    """The right field stays too, so that the refusal is not just for a missing one."""
    owner = changed = copy.deepcopy(document)
    for step in way[:-1]:
        owner = owner[step]
    owner[way[-1] + "e"] = owner[way[-1]]
    return changed


def main():
    by_name, tried = validators(), set()
    for path, format_, document in documents():
        judges = [by_name[format_]]
        if "veduta" in document and format_ != "settings":
            judges.append(by_name["any"])
        errors = [error for judge in judges for error in judge.iter_errors(document)]
        expect(not errors, f"{path} is refused: {[f'{error.json_path}: {error.message:.200}' for error in errors[:3]]}")
        for way, kind in fields(document):
            if (format_, kind) not in tried:
                tried.add((format_, kind))
                changed = with_misspelt(document, way)
                expect(not any(judge.is_valid(changed) for judge in judges), f"{path} is accepted with {way} misspelt")

    expect(by_name["any"].is_valid({"levels": [1]}) and by_name["any"].is_valid([1]), "a cart's own data is refused")
    for wrong in (
        {"veduta": "modle/1"},
        {"veduta": "material/1", "albedo": "#12"},
        {"veduta": "model/1", "parts": [{"shape": "box", "size": [1, 1]}]},
        {"veduta": "model/1", "parts": [{"shape": "sphere", "radius": 1, "height": 1}]},
        {"veduta": "scenario/1", "ticks": 1, "expect": [{"tick": 1, "entity": "e", "path": "anim_don", "value": 1}]},
    ):
        expect(not by_name["any"].is_valid(wrong), f"{wrong} is accepted")
    finish()


main()
