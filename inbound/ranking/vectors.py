"""Vectors, and the bytes that they are stored as."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

Vectors = NDArray[np.float32]  # one vector, or one in each row


def unit(vectors: Vectors, in_place: bool = False) -> Vectors:
    """Scaled to length 1, so that a dot product is a cosine. Zeros stay zeros."""
    lengths = np.sqrt(np.einsum("...i,...i", vectors, vectors))[..., np.newaxis]
    return np.asarray(
        np.divide(vectors, np.maximum(lengths, 1e-9), out=vectors if in_place else None), np.float32
    )


def pack(vector: Vectors) -> bytes:
    """One byte for each dimension, which moves a cosine by less than 0.01. Zeros give no bytes."""
    if not vector.any():
        return b""
    return bytes(np.round(vector * 127 / np.abs(vector).max()).astype(np.int8).tobytes())


def unpack(packed: Sequence[bytes | None], dimensions: int) -> Vectors:
    """A vector that is missing, or of another size, gives a row of zeros."""
    missing = bytes(dimensions)
    joined = b"".join(vector if vector and len(vector) == dimensions else missing for vector in packed)
    vectors = np.frombuffer(joined, np.int8).reshape(-1, dimensions).astype(np.float32)
    return unit(vectors, in_place=True)
