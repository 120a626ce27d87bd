"""Sets of rows as bitsets."""

import numpy as np

from discerna.table.arrays import Array, Mask


def bitset(rows: Mask) -> Array:
    words = np.zeros((len(rows) + 63) // 64, np.uint64)
    words.view(np.uint8)[: (len(rows) + 7) // 8] = np.packbits(rows, bitorder="little")
    return words
