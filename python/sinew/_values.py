"""Checks what users pass, and turns it into what C takes."""

import ctypes
import difflib
import os
from collections.abc import Mapping, Sequence
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from ._errors import Code, Error

Floats = NDArray[np.float32]
Shape = tuple[int, ...]
Path = str | os.PathLike[str]
Channel = ArrayLike | Mapping[str, ArrayLike]

T = TypeVar("T")
Scalar = TypeVar("Scalar", bound=np.generic)

# Each one's place among the ten floats of a sinew_transform, in the order of sinew_channel.
CHANNELS = {"translations": slice(0, 3), "rotations": slice(3, 7), "scales": slice(7, 10)}


def numbers(
    name: str, value: object, shape: Shape | None = None, dtype: DTypeLike = np.float32
) -> NDArray[Any]:
    """A private copy of finite numbers, repeated along the leading axes that `shape` adds."""
    try:
        given = np.asarray(value)
    except ValueError:
        raise ValueError(f"{name} must have rows of equal length") from None
    if given.dtype.kind not in "biuf":
        found = f"an array of {given.dtype}" if given.ndim else type(value).__name__
        raise TypeError(f"{name} must be real numbers, not {found}")
    if shape is None:
        shape = given.shape
    elif given.ndim > len(shape) or given.shape != shape[len(shape) - given.ndim :]:
        raise ValueError(f"{name} must have the shape {shape}, not {given.shape}")
    result = np.empty(shape, dtype)
    with np.errstate(over="ignore"):
        result[...] = given
    finite = np.isfinite(result)
    if not finite.all():
        place = tuple(np.argwhere(~finite)[0].tolist()) if shape else ()
        where = list(place) if given.ndim else ""
        raise ValueError(f"{name}{where} is {result[place]}, but must be finite")
    return result


def vectors(name: str, value: object, shape: Shape) -> Floats:
    """The same where the last axis must be given, as one number is no vector or rotation."""
    result = numbers(name, value, shape)
    if np.ndim(np.asarray(value)) == 0:
        raise ValueError(f"{name} must have the shape {shape}, not ()")
    if shape[-1] == 4 and not result.any(axis=-1).all():
        raise ValueError(f"{name} holds (0, 0, 0, 0); no rotation is (0, 0, 0, 1)")
    return result


def number(name: str, value: object) -> float:
    return float(numbers(name, value, (), np.float64))


def positive(name: str, value: object) -> float:
    """None gives 0, which C takes for its default."""
    if value is None:
        return 0
    result = number(name, value)
    if result <= 0:
        raise ValueError(f"{name} must be above 0, not {result}")
    return result


def whole(name: str, value: object, lowest: int, highest: int) -> int:
    if not isinstance(value, int | np.integer):
        raise TypeError(f"{name} must be an int, not {type(value).__name__}")
    if not lowest <= int(value) <= highest:
        raise ValueError(f"{name} must be from {lowest} to {highest}, not {value}")
    return int(value)


def choice(name: str, value: object, options: Sequence[object]) -> int:
    if value not in options:
        raise ValueError(f"{name} must be one of {', '.join(map(repr, options))}, not {value!r}")
    return options.index(value)


def suffix(path: Path, known: Sequence[str]) -> str:
    ending = os.path.splitext(os.fsdecode(path))[1].lower()
    return known[choice(f"the extension of {os.fsdecode(path)}", ending, known)]


def instance(name: str, value: object, kind: type[T]) -> T:
    if not isinstance(value, kind):
        raise TypeError(f"{name} must be a {kind.__name__}, not {type(value).__name__}")
    return value


def curves(value: Mapping[str, ArrayLike] | None) -> Mapping[str, ArrayLike]:
    if not isinstance(value, Mapping | None):
        raise TypeError(f"curves must be a Mapping from names, not {type(value).__name__}")
    return value or {}


def find(kind: str, name: str, names: Sequence[str]) -> int:
    if instance(f"the name of a {kind}", name, str) in names:
        return names.index(name)
    nearest = difflib.get_close_matches(name, names, 1)
    advice = f'. Did you mean "{nearest[0]}"?' if nearest else ""
    raise Error(Code.NOT_FOUND, f'no {kind} named "{name}"{advice}')


def read_only(array: NDArray[Scalar]) -> NDArray[Scalar]:
    array.flags.writeable = False
    return array


def copied(address: int | None, shape: Shape, dtype: type[Scalar]) -> NDArray[Scalar]:
    """An array that owns a copy of the library's memory, and so outlives it."""
    array = np.zeros(shape, dtype)
    if address:
        ctypes.memmove(array.ctypes.data, address, array.nbytes)
    return array
