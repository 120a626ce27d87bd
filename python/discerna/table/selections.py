"""Sets as bitsets."""

import numpy as np

from discerna.table.arrays import Array, Mask


def bitsets(members: Mask) -> Array:
    """The last axis packed into 64-bit words, of which there is at least one."""
    size = members.shape[-1]
    words = np.zeros((*members.shape[:-1], size // 64 + 1), np.uint64)
    words.view(np.uint8)[..., : (size + 7) // 8] = np.packbits(members, -1, "little")
    return words


def members_of(words: Array, size: int) -> Mask:
    """The inverse of `bitsets`."""
    return np.unpackbits(words.view(np.uint8), -1, size, "little").view(bool)
