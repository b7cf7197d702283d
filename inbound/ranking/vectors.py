"""Vectors, and the bytes that they are stored as."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

Vectors = NDArray[np.float32]  # one vector, or one in each row


def unit(vectors: Vectors) -> Vectors:
    """Scaled to length 1, so that a dot product is a cosine. Zeros stay zeros."""
    lengths = np.sqrt(np.einsum("...i,...i", vectors, vectors))[..., np.newaxis]
    return np.asarray(vectors / np.maximum(lengths, 1e-9), np.float32)


def pack(vector: Vectors) -> bytes:
    """One byte for each dimension, which moves a cosine by less than 0.01."""
    return bytes(np.round(vector * 127 / max(np.abs(vector).max(), 1e-9)).astype(np.int8).tobytes())


def unpack(packed: Sequence[bytes | None]) -> Vectors:
    """A missing vector gives a row of zeros."""
    size = max((len(vector) for vector in packed if vector), default=1)
    joined = b"".join(vector or bytes(size) for vector in packed)
    return unit(np.frombuffer(joined, np.int8).reshape(-1, size).astype(np.float32))
