"""Stores a value that has been replaced as its difference from the value that replaced it.

The latest value stays whole, so writing and resuming read no chain, and one that grows is stored about once.
"""

import sys

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

MARK = "~"  # begins a stored difference, and no whole value
SMALLEST = 256  # bytes; below this a difference saves too little
_LARGEST_WINDOW = 27  # as a power of two: the most that zstd reads unless it is told otherwise


def difference(old: bytes, newer: bytes) -> bytes | None:
    """Return what rebuilds `old` from `newer`, or None if that would not halve it."""
    if min(len(old), len(newer)) < SMALLEST:
        return None
    options: dict[int, int] = {
        zstd.CompressionParameter.window_log: min(max((len(old) + len(newer)).bit_length(), 10), _LARGEST_WINDOW),
        zstd.CompressionParameter.enable_long_distance_matching: True,
        zstd.CompressionParameter.checksum_flag: True,
    }
    delta = zstd.compress(old, options=options, zstd_dict=zstd.ZstdDict(newer, is_raw=True).as_prefix)
    return delta if len(delta) < len(old) / 2 else None


def rebuilt(delta: bytes, newer: bytes | None) -> bytes | None:
    """Return the value that a difference was made of. None if the newer one is gone, as it may be after a salvage."""
    try:
        return zstd.decompress(delta, zstd_dict=zstd.ZstdDict(newer, is_raw=True).as_prefix) if newer else None
    except zstd.ZstdError:
        return None
