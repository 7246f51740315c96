"""SciPy crashes the process where a .mat file has anything else in place of a matrix's numbers.

So the tags are looked over first. Each gives the type and the size of the element after it.
"""

import struct
import zlib

HEADER, HEAD = 128, 4096  # the file's own, and enough of a plain matrix to hold all its tags
MATRIX, COMPRESSED = 14, 15
PLAIN_TYPES = {1, 2, 3, 4, 5, 6, 7, 9, 12, 13, 16, 17, 18}
HOLDING_MATRICES, TEXT, SPARSE, COMPLEX = {1, 2, 3, 16, 17}, 4, 5, 0x800
PLAIN_PARTS = 3  # a shape, a name and the numbers


def has_sound_tags(content: bytes, limit: int) -> bool:
    """For format 5, which is also that of save -v6 and -v7. Other damage is left to SciPy."""
    order, place = "<" if content[126:128] == b"IM" else ">", HEADER
    while place + 8 <= len(content):
        kind, size = struct.unpack_from(f"{order}II", content, place)
        variable: bytes | memoryview = memoryview(content)[place : (place := place + 8 + size)]
        if kind == COMPRESSED:
            packed = variable[8:]
            variable = zlib.decompressobj().decompress(packed, HEAD)
            if _parts(variable, 0, order) != PLAIN_PARTS:
                variable = zlib.decompressobj().decompress(packed, limit)
        if not _is_sound(variable, order):
            return False
    return True


def _is_sound(variable: bytes | memoryview, order: str) -> bool:
    """Tag after tag, as SciPy reads them, whatever size an inner matrix claims."""
    place = awaited = 0
    while place + 8 <= len(variable):
        kind, size = struct.unpack_from(f"{order}II", variable, place)
        if kind >> 16:  # a small element lies within its tag
            kind, size = kind & 0xFFFF, 0
        if kind in PLAIN_TYPES:
            place, awaited = place + 8 + size + -size % 8, awaited - 1
        elif awaited > 0 or kind != MATRIX:
            break
        elif size or not place:
            if _is_shapeless_text(variable, place, order):
                return False
            place, awaited = place + 24, _parts(variable, place, order)
        else:
            place += 8
    return awaited <= 0


def _parts(variable: bytes | memoryview, place: int, order: str) -> int:
    """How many plain elements must follow the flags of the matrix at `place`."""
    flags: int = struct.unpack_from(f"{order}I", variable, place + 16)[0]
    if flags & 0xFF in HOLDING_MATRICES:
        return 0
    return PLAIN_PARTS + 2 * (flags & 0xFF == SPARSE) + bool(flags & COMPLEX)


def _is_shapeless_text(variable: bytes | memoryview, place: int, order: str) -> bool:
    flags, _, kind, size = struct.unpack_from(f"{order}4I", variable, place + 16)
    return bool(flags & 0xFF == TEXT and (kind >> 16 or size) < 4)
