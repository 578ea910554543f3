"""The process in which a Python tool runs. See protocol.ts. It needs only the standard library."""

from __future__ import annotations

import json
import os
import sys
from importlib.machinery import SourceFileLoader

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType, ModuleType
    from typing import Any, Callable

INSTALLED = tuple(
    os.path.join(prefix, folder, "")
    for prefix in (sys.prefix, sys.base_prefix)
    for folder in ("lib", "lib64", "Lib")
)
cached_code = SourceFileLoader.get_code
sources: list[str] = [path for path in sys.path if path.endswith("-packages")]


def get_code(loader: SourceFileLoader, name: str) -> CodeType | None:
    """Compiles the project's own modules afresh: a .pyc misses an edit within the same second."""
    if loader.path.startswith(INSTALLED) or "-packages" + os.sep in loader.path:
        return cached_code(loader, name)
    sources.append(loader.path)
    return loader.source_to_code(loader.get_data(loader.path), loader.path)


def load(file: str, name: str) -> ModuleType:
    module = type(sys)(name)
    module.__file__ = file
    sys.modules[name] = module
    sources.append(file)
    with open(file, "rb") as source:
        code = compile(source.read(), file, "exec", dont_inherit=True)
    exec(code, module.__dict__)
    return module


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
            hints[name] = hint if isinstance(hint, type) and not hasattr(hint, "__args__") else evaluate(hint, part)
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
    needed = names[: count - len(function.__defaults__ or ())] + names[count : count + code.co_kwonlyargcount]
    absent = set(needed) - set(function.__kwdefaults__ or ())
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


def failure(error: BaseException) -> tuple[str, str]:
    """Prints the tool's own traceback, and gives the reply."""
    import traceback

    if isinstance(error, ModuleNotFoundError) and error.name:
        fix = f"Install its package for {sys.executable}, or in a .venv in the project."
        return "missing_requirement", f'The Python module "{error.name}" was not found. {fix}'
    frames = error.__traceback__
    while frames and (frames.tb_frame.f_code.co_filename == __file__ or "asyncio" in frames.tb_frame.f_code.co_filename.split(os.sep)):
        frames = frames.tb_next
    traceback.print_exception(type(error), error, frames)
    return "tool_failed", f"{type(error).__name__}: {error}"


def send(reply: str, text: str, spent: bool) -> None:
    for stream in (sys.stdout, sys.stderr):
        if not getattr(stream, "closed", True):
            stream.flush()
    body = text.encode("utf-8", "backslashreplace")
    header = {"reply": reply, "bytes": len(body), "spent": spent, "sources": sources}
    replies.write(json.dumps(header).encode() + b"\n" + body)
    replies.flush()
    sources.clear()


def serve(file: str, name: str) -> None:
    root, loop = os.getcwd(), None
    function: Callable[..., Any] | None = None
    for line in requests:
        try:
            os.chdir(root)
            if function is None:
                function = getattr(load(file, f"dogu_tool_{name}"), name)
                hints = hints_of(function)
            arguments = {key: revive(value, hints.get(key)) for key, value in json.loads(line).items()}
            value = function(**with_none(arguments, function))
            if hasattr(value, "__await__"):
                import asyncio

                # One loop for all calls, so that a client made in one still works in the next.
                loop = loop or asyncio.new_event_loop()
                value = loop.run_until_complete(value)
            if value is None:
                reply = "none", ""
            else:
                reply = ("text", value) if type(value) is str else ("json", to_json(value))
        except Exception as error:
            reply = failure(error)
        send(*reply, spent=function is None)


def main() -> None:
    setup = json.loads(requests.readline())
    file = setup["file"]
    sys.argv = [file]
    # The tool's folder comes last, or a tool named like the module that it wraps would hide it.
    others = [path for path in sys.path if path != os.path.dirname(os.path.realpath(__file__))]
    sys.path[:] = [*filter(None, [setup.get("root")]), *others, os.path.dirname(file)]
    SourceFileLoader.get_code = get_code
    if "function" in setup:
        return serve(file, setup["function"])
    try:
        load(file, "__main__")
    except Exception as error:
        reply, text = failure(error)
        if reply == "missing_requirement":
            send(reply, text, spent=True)
        sys.exit(1)


if __name__ == "__main__":
    os.set_inheritable(3, False)
    requests, replies = open(3, "rb"), open(3, "wb", closefd=False)
    main()
