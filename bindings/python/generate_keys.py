"""Writes python/wobble/keys.py from the JSON Schema of a scene.

    wobble schema | python generate_keys.py > python/wobble/keys.py

Only type checkers and editors need that file: a new key works without it.
"""

import json
import sys
import textwrap
from typing import Any

Schema = dict[str, Any]

HEADER = '''"""The keys of a scene, for type checkers and editors. generate_keys.py writes this file."""

from __future__ import annotations

import os
from collections.abc import Sequence
from typing import Any, Literal, Required, TypeAlias, TypedDict

from numpy.typing import NDArray

from ._native import Thing

Word: TypeAlias = str | os.PathLike[str] | Thing
"""Where text is a file's or a thing's name, a path or a handle will do."""
'''

SCALARS = {"number": "float", "integer": "int", "boolean": "bool", "string": "Word"}


class Writer:
    def __init__(self, definitions: dict[str, Schema]) -> None:
        self.definitions = definitions
        self.blocks: list[str] = []

    def holds_numbers(self, schema: Schema) -> bool:
        """Whether an array of NumPy's could stand for a list of these."""
        if "$ref" in schema:
            return self.holds_numbers(self.definitions[schema["$ref"].rsplit("/", 1)[1]])
        inner = [schema["items"]] if "items" in schema else schema.get("anyOf", [])
        return schema.get("type") in ("number", "integer") or any(map(self.holds_numbers, inner))

    def type_of(self, schema: Schema, owner: str) -> str:
        if "$ref" in schema:
            return str(schema["$ref"].rsplit("/", 1)[1])
        if branches := schema.get("anyOf") or schema.get("oneOf"):
            words = [branch["const"] for branch in branches if "const" in branch]
            others = [branch for branch in branches if "const" not in branch]
            forms = [{"enum": words}, *others] if words else others
            return " | ".join(self.type_of(form, owner) for form in forms)
        if "enum" in schema:
            return f"Literal[{', '.join(map(repr, schema['enum']))}]"
        if schema["type"] == "array":
            items = f"Sequence[{self.type_of(schema['items'], owner)}]"
            return f"{items} | NDArray[Any]" if self.holds_numbers(schema) else items
        if schema["type"] == "object":
            # One of several forms, such as {"sphere": 0.1}, which is named after its only key.
            name: str = schema["required"][0].title().replace("_", "") + owner
            self.table(name, schema)
            return name
        return SCALARS[schema["type"]]

    def table(self, name: str, schema: Schema) -> None:
        lines = [f"class {name}(TypedDict, total=False):", *docstring(schema)]
        for key, value in schema["properties"].items():
            kind = self.type_of(value, name)
            is_required = key in schema.get("required", [])
            lines.append(
                f"    {key}: " + (f"Required[{kind}]" if is_required else f"{kind} | None")
            )
            lines += docstring(value)
        self.blocks.append("\n".join(lines))

    def define(self, name: str, schema: Schema) -> None:
        if schema.get("type") == "object":
            self.table(name, schema)
        else:
            self.blocks.append(f'{name}: TypeAlias = "{self.type_of(schema, name)}"')


def docstring(schema: Schema) -> list[str]:
    text = schema.get("description", "").replace('"', "'")
    lines = textwrap.wrap(f'"""{text}"""', 96, break_on_hyphens=False) if text else []
    return ["    " + line for line in lines]


def module(schema: Schema) -> str:
    writer = Writer(schema["$defs"])
    for name, definition in {**schema["$defs"], "Scene": schema}.items():
        writer.define(name, definition)
    return "\n\n\n".join([HEADER.rstrip(), *writer.blocks]) + "\n"


if __name__ == "__main__":
    sys.stdout.buffer.write(module(json.load(sys.stdin.buffer)).encode())
