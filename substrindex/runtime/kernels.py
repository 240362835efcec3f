"""Kernels: plain functions over arrays that numba compiles on demand.

Importing numba takes longer than a whole one-off query, so `@kernel` only records a function. Called
directly it is interpreted; `compiled(function)` is the same function as machine code, free of the GIL.
`fastest` chooses between the two, and never makes a small call wait for the compiler.
"""

import math
import os
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache, partial
from types import FunctionType
from typing import Any, TypeVar, cast

import numpy as np

from substrindex.runtime.background import Background

Function = TypeVar("Function", bound=Callable[..., Any])

_STEPS_WORTH_COMPILING = 2_000_000
"""Interpreting this many steps takes about as long as loading numba."""
_SMALL_STEPS = 100_000
"""A call of up to so many steps is interpreted in a few hundredths of a second."""
_LAYOUT_FLAGS = 0x501
"""The flags that are part of the numba type of an array, beside Fortran order: C order, aligned and writeable."""

_kernels: dict[Any, tuple[Any, dict[str, Any]]] = {}
"""For each kernel as callers see it: the function to compile, and numba's options."""
_registered: set[Any] = set()
_loaded: dict[tuple[Any, ...], Any] = {}
"""The machine code for a kernel and the types of its arguments."""
_requested: set[tuple[Any, ...]] = set()
_lock = threading.RLock()
_steps_interpreted: float = 0
_this_thread = threading.local()
_background = Background()

os.register_at_fork(before=_lock.acquire, after_in_parent=_lock.release, after_in_child=_lock.release)
os.register_at_fork(after_in_child=_requested.clear)


def kernel(
    *,
    allocates: bool = False,
    checked: bool = True,
    reorders: bool = False,
    inline: bool = False,
    interpreted: Callable[..., Any] | None = None,
) -> Callable[[Function], Function]:
    """Mark a function as compilable, and as callable from other kernels.

    allocates: it creates arrays or lists. Others skip reference counting, which threads would fight over.
    checked: a bad index raises IndexError. Turn off only where no index comes from a stored file.
    reorders: its float sums may be reordered, so that they vectorise.
    inline: it is copied into its callers, which saves passing arrays in a hot loop.
    interpreted: one numpy expression that stands in for a loop over a vector when nothing is compiled.
    """
    fastmath = {"reassoc", "contract", "nsz"} if reorders else False
    options = {"_nrt": allocates, "boundscheck": checked, "fastmath": fastmath, "forceinline": inline}

    def record(function: Function) -> Function:
        _kernels[interpreted or function] = function, options | {"error_model": "numpy"}
        return cast(Function, interpreted or function)

    return record


def prefetch(array: Any, row: int) -> None:
    """In compiled code, start loading `array[row]` into the cache. Any row number is harmless."""


def unsigned(index: int) -> int:
    """In compiled code, an index that does not count from the end when negative, which saves a test in a hot loop."""
    return index


def compiled(function: Function) -> Function:
    """The machine code of a kernel. It is compiled at its first call, and kept on disk where possible."""
    with _lock:
        return cast(Function, _dispatcher(function))


def fastest(function: Function, steps: int) -> Function:
    """A kernel for a call of about so many loop steps: interpreted, until the calls so far have made compiling pay.

    From then on a large call waits for the machine code, and a small one has it loaded in the background.
    """
    return cast(Function, partial(_call, function, steps))


def _call(function: Any, steps: int, *arguments: Any) -> Any:
    global _steps_interpreted
    key = function, *map(_type_of, arguments)
    if code := _loaded.get(key):
        return code(*arguments)
    _steps_interpreted += steps + 50
    pays = _steps_interpreted > _STEPS_WORTH_COMPILING
    if getattr(_this_thread, "waits", False) or (steps > _SMALL_STEPS and (pays or _registered)):
        return _load(key, arguments)(*arguments)
    if pays and key not in _requested:
        _requested.add(key)
        _background.submit(partial(_load, key, tuple(map(_as_it_is_now, arguments))))
    return function(*map(for_interpreter, arguments))


def _type_of(value: Any) -> Any:
    """It differs wherever numba's type does, and needs no numba."""
    if isinstance(value, np.ndarray):
        return value.dtype, value.ndim, (flags := value.flags).num & _LAYOUT_FLAGS, flags.fnc
    return (type(value), *map(_type_of, value)) if isinstance(value, tuple) else type(value)


def _as_it_is_now(value: Any) -> Any:
    """The caller may yet freeze an array, which would change its type."""
    if isinstance(value, tuple):
        return type(value)(*map(_as_it_is_now, value))
    return value.view() if isinstance(value, np.ndarray) else value


def _load(key: tuple[Any, ...], arguments: tuple[Any, ...]) -> Any:
    with _lock:  # A fork waits for it, since its child would find numba's own locks held for ever.
        code = _dispatcher(key[0])
        code.compile(tuple(map(code.typeof_pyval, arguments)))
        _loaded[key] = code
        return code


def always_compile() -> None:
    """From now on every call of this thread waits for the machine code. For the threads of a build."""
    _this_thread.waits = True


@contextmanager
def always_compiling() -> Iterator[None]:
    """`always_compile`, for a block."""
    waited = getattr(_this_thread, "waits", False)
    always_compile()
    try:
        yield
    finally:
        _this_thread.waits = waited


def as_this_thread() -> Callable[[], None]:
    """An initializer for the threads that share this one's job, so that they wait for machine code if it does."""
    return always_compile if getattr(_this_thread, "waits", False) else lambda: None


def keep_interpreting() -> None:
    """For a process that loads numba only where it is told to wait for it, whatever the size of its calls."""
    global _steps_interpreted
    _steps_interpreted = -math.inf


def for_interpreter(value: Any) -> Any:
    """Integer arrays as memoryviews, which give Python's integers: they are faster, and never overflow.

    An int8 array is a table of rounded floats, whose rows are wanted whole.
    """
    if isinstance(value, tuple):
        return type(value)(*map(for_interpreter, value))
    is_integers = isinstance(value, np.ndarray) and value.dtype.kind in "iu" and value.dtype != np.int8
    return value.data if is_integers else value


def load_compiler() -> None:
    """Do now the second of importing that the first compiled call would do."""
    with _lock:
        _import_compiler()


@cache
def _import_compiler() -> None:
    """Under the lock: numba's modules import each other in circles, which two threads cannot enter at once."""
    from numba.core.registry import cpu_target

    cpu_target.target_context.refresh()


@contextmanager
def when_compiling(notify: Callable[[], None]) -> Iterator[threading.Event]:
    """Call `notify`, and set the event, whenever a kernel has to be compiled as opposed to loaded from disk."""
    from numba.core import event

    happened = threading.Event()

    class Listener(event.Listener):  # type: ignore[misc]
        def on_start(self, _: Any) -> None:
            happened.set()
            notify()

        def on_end(self, _: Any) -> None:
            pass

    with event.install_listener("numba:compile", Listener()):
        yield happened


@cache
def _dispatcher(function: Any) -> Any:
    _import_compiler()
    import numba

    _define_hints()
    for callee in _reached_from(function) - _registered:
        _register(callee)
    body, options = _kernels[function]
    twin = FunctionType(body.__code__, body.__globals__, body.__name__, body.__defaults__)
    twin.__qualname__ += f"_{cache_key(function)}"  # numba names its cache files after the function.
    try:
        return numba.njit(twin, cache=True, nogil=True, **options)
    except RuntimeError:  # No folder is writable.
        return numba.njit(twin, nogil=True, **options)


def cache_key(function: Any) -> str:
    """It changes whenever the kernel's machine code would, through a callee or a constant of any file."""
    from substrindex.runtime.fingerprints import fingerprint

    reached = sorted(map(_kernels.__getitem__, _reached_from(function)), key=lambda each: _full_name(each[0]))
    bodies, options = zip(*reached, strict=True)
    hints = _define_hints.__wrapped__.__code__
    return fingerprint(bodies, (options, hints, os.environ.get("NUMBA_BOUNDSCHECK")))


def _full_name(function: FunctionType) -> tuple[str, str]:
    return function.__module__, function.__qualname__


@cache
def _define_hints() -> None:
    from llvmlite import ir
    from numba import types
    from numba.core import cgutils
    from numba.extending import lower_builtin, overload, type_callable

    def lower(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        array = context.make_array(signature.args[0])(context, builder, arguments[0])
        row = context.cast(builder, arguments[1], signature.args[1], types.intp)
        start = builder.bitcast(array.data, cgutils.voidptr_t)
        address = builder.gep(start, [builder.mul(row, builder.extract_value(array.strides, 0))])
        shape = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, *[cgutils.int32_t] * 3])
        for_reading_data = [cgutils.int32_t(0), cgutils.int32_t(3), cgutils.int32_t(1)]
        builder.call(
            cgutils.get_or_insert_function(builder.module, shape, "llvm.prefetch.p0"), [address, *for_reading_data]
        )
        return context.get_dummy_value()

    type_callable(prefetch)(lambda _: lambda array, row: types.none)
    lower_builtin(prefetch, types.Array, types.Integer)(lower)
    overload(unsigned, jit_options={"forceinline": True, "_nrt": False})(lambda index: lambda index: np.uint64(index))


def _register(callee: Any) -> None:
    from numba.extending import overload

    body, options = _kernels[callee]
    overload(callee, jit_options=options, strict=False, prefer_literal=False)(lambda *_: body)
    _registered.add(callee)


def _reached_from(function: Any) -> set[Any]:
    from substrindex.runtime.fingerprints import globals_of

    named = globals_of(_kernels[function][0]).values()
    callees = [each for each in named if isinstance(each, FunctionType) and each in _kernels and each is not function]
    return {function}.union(*map(_reached_from, callees))
