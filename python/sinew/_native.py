"""Calls into the shared library, with the signatures and layouts that glue/tables.c lists."""

import contextlib
import ctypes
import itertools
import os
import sys
import types
import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, NoReturn

import numpy as np

from ._errors import Code, DataWarning, Error

_FOLDER = os.path.dirname(os.path.abspath(__file__))

# It gains the structs as they are read.
_types: dict[str, Any] = {
    "void": None,
    "bool": ctypes.c_bool,
    "float": ctypes.c_float,
    "double": ctypes.c_double,
    "int32_t": ctypes.c_int32,
    "uint32_t": ctypes.c_uint32,
    "uint64_t": ctypes.c_uint64,
    "size_t": ctypes.c_size_t,
    "const char *": ctypes.c_char_p,
    "sinew_mesh_bone": ctypes.c_int32,
    "sinew_result": ctypes.c_uint32,
    "sinew_transform": ctypes.c_float * 10,
    "sinew_warning_fn": ctypes.c_void_p,
}
_field_types: dict[str, dict[str, Any]] = {}


class Handle:
    """Owns one C object, which lasts for as long as anything refers to the handle."""

    def __init__(self, address: int, release: Callable[[int], None]) -> None:
        self._address = address
        self._release = release

    @property
    def address(self) -> int:
        # The finalizers of a garbage cycle run in any order, and may call us after ours.
        if not self._address:
            raise ValueError("the object has been garbage collected")
        return self._address

    def __del__(self) -> None:
        address, self._address = self._address, 0
        if address:
            self._release(address)

    def __reduce__(self) -> NoReturn:
        raise TypeError("this object cannot be copied or pickled")


class Asset:
    """Refuses assignment, which the library would never see. Cached properties would allow it."""

    def __setattr__(self, name: str, value: object) -> None:
        if not name.startswith("_"):
            raise AttributeError(f"cannot set {name}: a {type(self).__name__} never changes")
        super().__setattr__(name, value)


def decode(text: bytes | None) -> str:
    return text.decode("utf-8", "surrogateescape") if text else ""


def _encode(text: object) -> bytes | None:
    if isinstance(text, str):
        text = text.encode("utf-8", "surrogateescape")
    if text is None:
        return None
    if not isinstance(text, bytes):
        raise TypeError(f"a name must be a str, not {type(text).__name__}")
    if b"\0" in text:
        raise ValueError(f"{decode(text)!r} holds a null character")
    return text


def _address(value: Any) -> Any:
    if isinstance(value, Handle):
        return value.address
    if isinstance(value, np.ndarray):
        if not value.flags.c_contiguous:
            raise ValueError("the array is not contiguous")
        return value.ctypes.data
    if isinstance(value, ctypes.Structure | ctypes.Array | ctypes.c_void_p):
        return ctypes.addressof(value)
    return value


def _converter(c_type: Any) -> Callable[[Any], Any]:
    converters: dict[Any, Callable[[Any], Any]] = {
        ctypes.c_char_p: _encode,
        ctypes.c_void_p: _address,
    }
    return converters.get(c_type, lambda value: value)


def _type_of(name: str) -> Any:
    return ctypes.c_void_p if name.endswith("*") and name not in _types else _types[name]


def _read_structs(library: ctypes.CDLL) -> None:
    library.sinew_python_field.restype = ctypes.c_char_p
    numbers = [ctypes.c_size_t() for _ in range(3)]
    rows: list[tuple[Any, ...]] = []
    while line := library.sinew_python_field(
        ctypes.c_size_t(len(rows)), *map(ctypes.byref, numbers)
    ):
        rows.append((*line.decode().split("|"), *(number.value for number in numbers)))

    for (struct_name, struct_size), group in itertools.groupby(rows, lambda row: (row[0], row[5])):
        fields, end = [], 0
        for _, type_name, name, offset, size, _ in sorted(group, key=lambda row: int(row[3])):
            if offset > end:
                fields.append((f"_before_{name}", ctypes.c_uint8 * (offset - end)))
            is_text = type_name == "error_text"
            fields.append((name, ctypes.c_char * size if is_text else _type_of(type_name)))
            end = offset + size
        if struct_size > end:
            fields.append(("_rest", ctypes.c_uint8 * (struct_size - end)))
        _types[struct_name] = type(struct_name, (ctypes.Structure,), {"_fields_": fields})
        _field_types[struct_name] = dict(fields)


def _bind(address: int, result: str, parameters: list[str]) -> Callable[..., Any]:
    """A function that converts its arguments, and raises what it would put in a sinew_error."""
    c_types = [_type_of(name) for name in parameters if name != "void"]
    function = ctypes.CFUNCTYPE(_type_of(result), *c_types)(address)
    error_type = _types["sinew_error"] if parameters[-1] == "sinew_error *" else None
    converters = [_converter(c_type) for c_type in (c_types[:-1] if error_type else c_types)]

    def call(*arguments: Any) -> Any:
        converted = [convert(value) for convert, value in zip(converters, arguments, strict=True)]
        if error_type is None:
            return function(*converted)
        error = error_type()
        value = function(*converted, ctypes.addressof(error))
        if value if result == "sinew_result" else not value:
            raise Error(Code(error.code), decode(error.message))
        return value

    return call


def _open() -> types.SimpleNamespace:
    try:
        library = ctypes.CDLL(os.path.join(_FOLDER, "libsinew_python.so"))
    except OSError as error:
        raise ImportError(
            f"sinew cannot load its library: {error}. Install the wheel that `make wheel` builds, "
            "and the system's meshoptimizer (on Debian 12, libmeshoptimizer2d)."
        ) from None
    _read_structs(library)
    library.sinew_python_function.restype = ctypes.c_char_p
    functions: dict[str, Callable[..., Any]] = {}
    address = ctypes.c_void_p()
    for index in itertools.count():
        line = library.sinew_python_function(ctypes.c_size_t(index), ctypes.byref(address))
        if not line:
            break
        result, name, parameters = line.decode().split("|")
        functions[name] = _bind(address.value or 0, result, parameters.split(", "))
    return types.SimpleNamespace(**functions)


c = _open()


def _fill(record: Any, fields: Mapping[str, Any]) -> None:
    c_types = _field_types[type(record).__name__]
    for name, value in fields.items():
        setattr(record, name, _converter(c_types[name])(value))


def struct(type_name: str, /, **fields: Any) -> Any:
    """A zeroed struct with these fields set. It keeps alive what they point to."""
    record = _types[type_name]()
    _fill(record, fields)
    record.kept = fields
    return record


def structs(type_name: str, count: int, rows: Sequence[Mapping[str, Any]] = ()) -> Any:
    """The same for an array, whose first structs are set from `rows`."""
    records = (_types[type_name] * count)()
    for index, fields in enumerate(rows):
        _fill(records[index], fields)
    records.kept = rows
    return records


def create(release: Callable[[int], None], function: Callable[..., Any], *arguments: Any) -> Handle:
    """Calls a function whose last parameters are `out` and `error`."""
    out = ctypes.c_void_p()
    function(*arguments, out)
    return Handle(out.value or 0, release)


def listed(get: Callable[..., Any], owner: Handle) -> list[Any]:
    """What a getter gives for each index, until the name is NULL."""
    records = (get(owner, index) for index in itertools.count())
    return list(itertools.takewhile(lambda record: record.name is not None, records))


@contextlib.contextmanager
def warning_callback() -> Iterator[int | None]:
    """A sinew_warning_fn, whose messages become warnings at the user's line."""
    messages: dict[bytes, None] = {}
    # A built-in as the callback, since ctypes would swallow a Ctrl-C that lands in Python code.
    callback = ctypes.CFUNCTYPE(None, ctypes.c_char_p, ctypes.c_void_p)(messages.setdefault)
    yield ctypes.cast(callback, ctypes.c_void_p).value
    level, frame = 3, sys._getframe(2)
    while frame.f_back and frame.f_globals.get("__package__") == __package__:
        level, frame = level + 1, frame.f_back
    for message in messages:
        warnings.warn(decode(message), DataWarning, stacklevel=level)
