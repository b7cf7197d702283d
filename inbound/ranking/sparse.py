"""Matrices that are nearly all zeros, such as which links have which words."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import Self

import numpy as np
from numpy.typing import NDArray

from inbound.ranking.words import PACKED_TYPE

Numbers = NDArray[np.float64]
Keys = NDArray[np.int64]


@dataclass(frozen=True, slots=True)
class Table:
    """A number for each key, and 0 for any other."""

    keys: Keys  # sorted
    values: Numbers

    def __getitem__(self, keys: Keys) -> Numbers:
        if not len(self.keys):
            return np.zeros(len(keys))
        places = np.searchsorted(self.keys, keys).clip(max=len(self.keys) - 1)
        return np.where(self.keys[places] == keys, self.values[places], 0)


@dataclass(frozen=True, slots=True)
class Sparse:
    """Each entry has a row, a key for its column, and a value."""

    height: int
    rows: Keys
    keys: Keys
    values: Numbers

    @classmethod
    def of_keys(cls, rows: Sequence[Sequence[int]]) -> Self:
        return cls._ones([len(row) for row in rows], np.fromiter(chain.from_iterable(rows), np.int64))

    @classmethod
    def of_words(cls, rows: Sequence[bytes]) -> Self:
        keys = np.frombuffer(b"".join(rows), PACKED_TYPE)
        found = cls._ones([len(row) // keys.itemsize for row in rows], keys.astype(np.int64))
        # In the order of their keys, they are looked up in a table several times as fast.
        entries = np.sort(found.keys << 32 | found.rows)
        return replace(found, keys=entries >> 32, rows=entries & 0xFFFFFFFF)

    @classmethod
    def _ones(cls, lengths: list[int], keys: Keys) -> Self:
        rows = np.repeat(np.arange(len(lengths)), np.array(lengths, np.int64))
        return cls(len(lengths), rows, keys, np.ones(len(keys)))

    def times(self, factors: Numbers) -> Self:
        return replace(self, values=self.values * factors)

    def paired_with(self, groups: Keys) -> Self:
        """With other keys in each group of rows."""
        return replace(self, keys=self.keys + (groups[self.rows] << 32))

    def row_sums(self) -> Numbers:
        return np.bincount(self.rows, self.values, self.height).astype(np.float64)

    def column_sums(self) -> Table:
        keys, columns = np.unique(self.keys, return_inverse=True)
        return Table(keys, np.bincount(columns, self.values).astype(np.float64))

    def unit_rows(self) -> Self:
        return self.times(1 / np.sqrt(self.times(self.values).row_sums()[self.rows]).clip(min=1e-9))

    def greatest_keys(self, count: int) -> list[list[int]]:
        """For each row, the keys of its greatest values above 0."""
        greatest, values = np.full((self.height, count), -1), self.values.copy()
        for place in range(count):
            tops = np.zeros(self.height)
            np.maximum.at(tops, self.rows, values)
            entries = np.flatnonzero((values > 0) & (values == tops[self.rows]))
            rows, firsts = np.unique(self.rows[entries], return_index=True)
            greatest[rows, place] = self.keys[entries[firsts]]
            values[entries[firsts]] = 0
        lengths = (greatest >= 0).sum(axis=1).tolist()
        return [keys[:length] for keys, length in zip(greatest.tolist(), lengths, strict=True)]
