"""What the machine code of a kernel depends on, as a short name.

numba freezes the globals that a kernel reads into its code, but its cache watches only the kernel's own file.
"""

from collections.abc import Iterable, Iterator
from hashlib import blake2b
from types import CodeType, FunctionType, ModuleType
from typing import Any, get_args

import numpy as np


def names_in(code: CodeType) -> list[str]:
    """The globals and attributes that it reads, in its comprehensions and inner functions too."""
    inner = (names_in(constant) for constant in code.co_consts if isinstance(constant, CodeType))
    return [*code.co_names, *(name for names in inner for name in names)]


def globals_of(function: FunctionType) -> dict[str, Any]:
    """The values that it names, directly or as `module.NAME`."""
    names = names_in(function.__code__)
    named = {name: function.__globals__[name] for name in names if name in function.__globals__}
    modules = {alias: vars(module) for alias, module in named.items() if isinstance(module, ModuleType)}
    return named | {f"{alias}.{name}": each[name] for alias, each in modules.items() for name in names if name in each}


def fingerprint(functions: Iterable[FunctionType], settings: object) -> str:
    """It changes with their bytecode, the constants that they read, and the fields of the tuples that they take."""
    described = [
        (function.__code__, function.__defaults__, globals_of(function), tuple(function.__annotations__.values()))
        for function in functions
    ]
    return blake2b(repr(list(_parts((described, settings)))).encode(), digest_size=8).hexdigest()


def _parts(value: Any) -> Iterator[object]:
    """Plain values that are the same in every process: no addresses, line numbers or orders of hashing."""
    if isinstance(value, CodeType):
        yield from _parts((value.co_code, value.co_consts, value.co_names, value.co_argcount))
    elif isinstance(value, np.ndarray):
        yield str(value.dtype), value.shape, blake2b(value.tobytes()).digest()
    elif isinstance(value, tuple | list | dict):
        yield len(value), getattr(value, "_fields", None)
        for item in value.items() if isinstance(value, dict) else value:
            yield from _parts(item)
    elif isinstance(value, frozenset):
        yield sorted(map(repr, value))
    elif isinstance(value, type) and hasattr(value, "_fields"):
        yield from _parts((value._fields, getattr(value, "_field_defaults", None), value.__annotations__))
    elif value is None or isinstance(value, int | float | complex | str | bytes | np.generic | np.dtype):
        yield repr(value)
    else:
        yield getattr(value, "__name__", None)
        yield from _parts(get_args(value))
