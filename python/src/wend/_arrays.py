"""Takes arrays in. One that has the right type and order is not copied, and no value is ever wrapped round."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from numpy.typing import NDArray


def table(values: Any, dtype: str, name: str, columns: tuple[int, ...] = ()) -> NDArray[Any]:
    """Rows of numbers. With `columns`, a row has one of those lengths."""
    import numpy as np

    array = np.asarray(values)
    wanted = np.dtype(dtype)
    if columns and array.shape == (0,):
        return np.empty((0, columns[0]), wanted)
    if array.ndim != 2 or (columns and array.shape[1] not in columns):
        shapes = " or ".join(f"(n, {count})" for count in columns) or "(height, width)"
        raise ValueError(f"{name} must have the shape {shapes}, not {array.shape}")
    if array.dtype.kind not in ("biuf" if wanted.kind == "f" else "biu"):
        raise TypeError(f"{name} must hold {'' if wanted.kind == 'f' else 'whole '}numbers, not {array.dtype}")
    if wanted.kind != "f" and array.size and not np.can_cast(array.dtype, wanted):
        limits = np.iinfo(wanted)
        if array.min() < limits.min or array.max() > limits.max:
            raise ValueError(f"{name} must hold numbers from {limits.min} to {limits.max}")
    return np.ascontiguousarray(array, wanted)


def cell_codes(cells: Any) -> NDArray[Any]:
    """From numbers, from characters, or from rows of text."""
    import numpy as np

    array = np.asarray(cells)
    if array.dtype.kind in "US":
        rows = ["".join(row) for row in array.astype(str).tolist()] if array.ndim in (1, 2) else []
        if len({len(row) for row in rows}) != 1 or (array.ndim == 2 and len(rows[0]) != array.shape[1]):
            raise ValueError("cells must be rows of one length, with one character for each cell")
        array = np.array([[ord(character) for character in row] for row in rows], np.uint32)
    return table(array, "uint8", "cells")


def cell_list(cells: Any, name: str) -> NDArray[Any] | None:
    """From pairs, in an array or in any other collection."""
    if cells is None:
        return None
    return table(cells if hasattr(cells, "__array__") else list(cells), "int32", name, (2,))
