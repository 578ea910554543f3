"""The process in which a Python tool runs. See protocol.ts. It needs only the standard library."""

from __future__ import annotations

import json
import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType, ModuleType
    from typing import Any, Callable

HERE = os.path.dirname(os.path.realpath(__file__))
INSTALLED = tuple(
    os.path.join(prefix, folder, "")
    for prefix in (sys.prefix, sys.base_prefix)
    for folder in ("lib", "lib64", "Lib")
)
# As from importlib.machinery, which takes a millisecond to import.
SourceFileLoader = type(__loader__)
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


def failure(error: BaseException) -> tuple[str, str]:
    """Prints the tool's own traceback, and gives the reply."""
    import traceback

    if isinstance(error, ModuleNotFoundError) and error.name:
        fix = f"Install its package for {sys.executable}, or in a .venv in the project."
        return "missing_requirement", f'The Python module "{error.name}" was not found. {fix}'
    frames = error.__traceback__
    while frames and is_plumbing(frames.tb_frame.f_code.co_filename):
        frames = frames.tb_next
    traceback.print_exception(type(error), error, frames)
    return "tool_failed", f"{type(error).__name__}: {error}"


def is_plumbing(file: str) -> bool:
    return os.path.dirname(os.path.realpath(file)) == HERE or "asyncio" in file.split(os.sep)


def send(reply: str, text: str, spent: bool) -> None:
    for stream in (sys.stdout, sys.stderr):
        if not getattr(stream, "closed", True):
            stream.flush()
    body = text.encode("utf-8", "backslashreplace")
    header = {"reply": reply, "bytes": len(body), "spent": spent, "sources": sources or None}
    replies.write(json.dumps(header).encode() + b"\n" + body)
    replies.flush()
    sources.clear()


def serve(file: str, name: str, signature: dict[str, Any]) -> None:
    values = load(os.path.join(HERE, "values.py"), "dogu_values")
    root, loop = os.getcwd(), None
    function: Callable[..., Any] | None = None
    for line in requests:
        try:
            os.chdir(root)
            if function is None:
                module = load(file, f"dogu_tool_{name}")
                function, types = getattr(module, name), values.Types(module, signature["named"])
            value = function(**types.build(json.loads(line), signature["parameters"]))
            if hasattr(value, "__await__"):
                import asyncio

                # One loop for all calls, so that a client made in one still works in the next.
                loop = loop or asyncio.new_event_loop()
                value = loop.run_until_complete(value)
            if value is None:
                reply = "none", ""
            else:
                reply = ("text", value) if type(value) is str else ("json", values.to_json(value))
        except Exception as error:
            reply = failure(error)
        send(*reply, spent=function is None)


def main() -> None:
    setup = json.loads(requests.readline())
    file = setup["file"]
    sys.argv = [file]
    # The tool's folder comes last, or a tool named like the module that it wraps would hide it.
    others = [path for path in sys.path if path != HERE]
    sys.path[:] = [*filter(None, [setup.get("root")]), *others, os.path.dirname(file)]
    SourceFileLoader.get_code = get_code
    if "function" in setup:
        return serve(file, setup["function"], setup["signature"])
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
