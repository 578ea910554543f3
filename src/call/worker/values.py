"""Between JSON and the types that a Python function names. Imports are late, since each costs."""

from __future__ import annotations

import json
import os
import re

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import ModuleType
    from typing import Any

    Shape = dict[str, Any]  # See signature.ts.

ANY = {"as": "Any"}
SEQUENCES = {"list": list, "set": set, "frozenset": frozenset, "tuple": tuple, "row": tuple}
JSON_TYPES = {
    **dict.fromkeys(("str", "Path", "date", "datetime"), (str,)),
    **dict.fromkeys(SEQUENCES, (list,)),
    **dict.fromkeys(("dict", "fields"), (dict,)),
    **{"int": (int,), "float": (int, float), "bool": (bool,), "None": (type(None),)},
}
# These take values that are meant for another member of their union.
GREEDY = ("Any", "Path", "float")


class Types:
    """Builds the values of one tool's types."""

    def __init__(self, module: ModuleType, named: dict[str, Shape]) -> None:
        self.module, self.named = module, named

    def build(self, value: Any, shape: Shape) -> Any:
        shape = self.resolve(shape)
        kind = shape["as"]
        if kind == "union":
            fitting = [self.resolve(one) for one in shape["members"] if self.fits(value, one)]
            return self.build(value, min(fitting, key=lambda one: one["as"] in GREEDY, default=ANY))
        if not has_type(value, kind):
            return value
        if kind in SEQUENCES:
            return SEQUENCES[kind](self.build(*part) for part in parts(value, shape))
        if kind in ("dict", "fields"):
            built = dict(zip(value, (self.build(*part) for part in parts(value, shape))))
            members = {**dict.fromkeys(shape.get("none", ())), **built}
            return getattr(self.module, shape["class"])(**members) if "class" in shape else members
        if "class" in shape:
            return getattr(self.module, shape["class"])(value)
        return scalar(value, kind)

    def fits(self, value: Any, shape: Shape) -> bool:
        shape = self.resolve(shape)
        kind = shape["as"]
        if kind == "union":
            return any(self.fits(value, member) for member in shape["members"])
        if kind == "choice":
            return any(type(one) is type(value) and one == value for one in shape["values"])
        if not has_type(value, kind):
            return False
        if kind in ("date", "datetime"):
            return bool(re.match(r"\d{4}-\d\d-\d\d" + ("$" if kind == "date" else ""), value))
        if kind == "row" and len(value) != len(shape["members"]):
            return False
        if kind == "fields" and not {*shape.get("required", ())} <= {*value} <= {*shape["fields"]}:
            return False
        return all(self.fits(*part) for part in parts(value, shape))

    def resolve(self, shape: Shape) -> Shape:
        return self.resolve(self.named[shape["name"]]) if shape["as"] == "named" else shape


def has_type(value: Any, kind: str) -> bool:
    return kind not in JSON_TYPES or type(value) in JSON_TYPES[kind]


def parts(value: Any, shape: Shape) -> list[tuple[Any, Shape]]:
    """What a list or an object holds, each with its own shape."""
    if shape["as"] == "row":
        return list(zip(value, shape["members"] + [ANY] * len(value)))
    if shape["as"] == "fields":
        return [(item, shape["fields"].get(key, ANY)) for key, item in value.items()]
    if "of" not in shape:
        return []
    return [(item, shape["of"]) for item in (value.values() if type(value) is dict else value)]


def scalar(value: Any, kind: str) -> Any:
    if kind == "Path":
        import pathlib

        return pathlib.Path(value)
    if kind in ("date", "datetime"):
        import datetime

        # Before Python 3.11, it reads no Z, and only three or six decimals.
        text = re.sub(r"\.\d+", lambda decimals: decimals[0][:7].ljust(7, "0"), value)
        return getattr(datetime, kind).fromisoformat(text.replace("Z", "+00:00"))
    return float(value) if kind == "float" else value


def plain(value: Any) -> Any:
    """What JSON has no form for, in one that it has."""
    import dataclasses, decimal, enum, uuid
    from collections.abc import Iterable, Mapping

    if dataclasses.is_dataclass(value):
        return {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
    if isinstance(value, enum.Enum):
        return value.value
    if isinstance(value, (os.PathLike, decimal.Decimal, uuid.UUID)):
        return str(value)
    for method in ("isoformat", "total_seconds", "model_dump", "to_dict", "tolist"):
        if hasattr(value, method):
            return getattr(value, method)()
    if isinstance(value, Mapping) or hasattr(value, "keys"):
        return dict(value)
    if isinstance(value, Iterable) and not isinstance(value, (bytes, bytearray)):
        return list(value)
    raise TypeError(f"The tool returned a {type(value).__name__}, which JSON cannot carry.")


def to_json(value: Any) -> str:
    text = json.dumps(value, default=plain, ensure_ascii=False, separators=(",", ":"))
    if "NaN" not in text and "Infinity" not in text:
        return text
    return json.dumps(json.loads(text, parse_constant=lambda _: None), ensure_ascii=False)
