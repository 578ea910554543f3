"""Between JSON and the types that a Python function names. Imports are late, since each costs."""

from __future__ import annotations

import json
import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def revive(value: Any, hint: Any) -> Any:
    """Turns a JSON value into the type that an annotation names."""
    if value is None or hint is None or hint in (str, bool):
        return value
    if hint in (int, float):
        return hint(value) if type(value) in (int, float) else value
    import dataclasses, datetime, enum, pathlib, typing

    origin, parts = typing.get_origin(hint) or hint, typing.get_args(hint)
    if hasattr(hint, "__supertype__") or type(hint).__name__ == "TypeAliasType":
        return revive(value, getattr(hint, "__supertype__", None) or hint.__value__)
    if origin is typing.Union or getattr(origin, "__name__", "") == "UnionType":
        return revive_union(value, parts)
    if not isinstance(origin, type):
        return revive(value, parts[0]) if parts and origin is not typing.Literal else value
    if hasattr(hint, "__metadata__"):
        return revive(value, parts[0])
    if issubclass(origin, (enum.Enum, pathlib.PurePath)):
        return origin(value)
    if issubclass(origin, (datetime.date, datetime.time)):
        return origin.fromisoformat(str(value).replace("Z", "+00:00"))
    if isinstance(value, list):
        fixed = origin is tuple and parts and parts[-1] is not Ellipsis
        hints = parts if fixed else (parts[:1] or (None,)) * len(value)
        items = [revive(item, part) for item, part in zip(value, hints)]
        return origin(items) if origin in (tuple, set, frozenset) else items
    if not isinstance(value, dict):
        return value
    if parts:
        return {key: revive(item, parts[-1]) for key, item in value.items()}
    fields = hints_of(origin)
    members = {key: revive(item, fields.get(key)) for key, item in value.items()}
    if not dataclasses.is_dataclass(origin):
        return members
    return origin(**with_none(members, origin))


def revive_union(value: Any, parts: tuple[Any, ...]) -> Any:
    if type(value) in parts:
        return value
    for part in parts:
        try:
            revived = revive(value, part)
        except (TypeError, ValueError):
            continue
        if revived is not value:
            return revived
    return value


def hints_of(owner: Any) -> dict[str, Any]:
    """Each annotation alone, so that one that cannot be evaluated spoils no other."""
    hints = {}
    for part in reversed(getattr(owner, "__mro__", [owner])):
        for name, hint in getattr(part, "__annotations__", {}).items():
            is_plain = isinstance(hint, type) and not hasattr(hint, "__args__")
            hints[name] = hint if is_plain else evaluate(hint, part)
    return hints


def evaluate(hint: Any, owner: Any) -> Any:
    import typing

    holder = type("Holder", (), {"__annotations__": {"value": hint}})
    try:
        return typing.get_type_hints(holder, {}, vars(sys.modules[owner.__module__]))["value"]
    except Exception:
        return None


def with_none(arguments: dict[str, Any], function: Any) -> dict[str, Any]:
    """An `X | None` without a default is optional for the caller, but not for Python."""
    function = function.__init__ if isinstance(function, type) else function
    while hasattr(function, "__wrapped__"):
        function = function.__wrapped__
    code = getattr(function, "__code__", None)
    if code is None:
        return arguments
    names, count = code.co_varnames, code.co_argcount
    positional = names[: count - len(function.__defaults__ or ())]
    keyword = names[count : count + code.co_kwonlyargcount]
    absent = {*positional, *keyword} - set(function.__kwdefaults__ or ())
    return {**dict.fromkeys(absent & set(function.__annotations__) - {"self"}), **arguments}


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
