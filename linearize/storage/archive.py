"""NumPy's .npz archives. Unlike np.load, reading copies no stored array, and trusts no array's header with memory."""

import io
import struct
import zipfile
import zlib
from collections.abc import Mapping
from mmap import mmap
from typing import IO, Any, cast

import numpy as np
from isal import isal_zlib
from numpy.typing import NDArray

MAX_EXPANSION = 1 << 31  # bytes by which unpacking may grow an archive
MAX_HEADER = 1 << 12  # of an array
PIECE = 1 << 12  # bytes that are inflated at a time
MEMBER_HEADER = struct.Struct("<26xHH")  # it ends with the sizes of the two fields that follow it


class Archive:
    def __init__(self, content: bytes | mmap) -> None:
        """An archive is found from its end, so anything may precede it. Its own checksums are not looked at."""
        stream = cast(IO[bytes], content) if isinstance(content, mmap) else io.BytesIO(content)
        self.content = memoryview(content)
        self.members = {member.filename.removesuffix(".npy"): member for member in zipfile.ZipFile(stream).infolist()}
        if sum(member.file_size for member in self.members.values()) > len(content) + MAX_EXPANSION:
            raise ValueError("it unpacks to an absurd size")

    def read(self, key: str) -> NDArray[Any]:
        """The array must not be changed."""
        content = self.unpacked(self.members[key])
        header = io.BytesIO(content[:MAX_HEADER])
        if np.lib.format.read_magic(header) != (1, 0):
            raise ValueError(f"{key} has an unknown layout")
        shape, transposed, dtype = np.lib.format.read_array_header_1_0(header)
        if dtype.kind not in "iuf":
            raise ValueError(f"{key} does not hold numbers")
        array = np.frombuffer(content, dtype, offset=header.tell())
        return np.require(array, requirements="A").reshape(shape, order="F" if transposed else "C")

    def unpacked(self, member: zipfile.ZipInfo) -> memoryview:
        fields = MEMBER_HEADER.unpack_from(self.content, member.header_offset)
        packed = self.content[member.header_offset + MEMBER_HEADER.size + sum(fields) :][: member.compress_size]
        if member.compress_type == zipfile.ZIP_STORED:
            return packed
        inflater = isal_zlib.decompressobj(-zlib.MAX_WBITS)  # It takes a third of zlib's time.
        content, size = np.empty(member.file_size, np.uint8).data, 0
        for start in range(0, len(packed), PIECE):
            piece = inflater.decompress(packed[start : start + PIECE])
            content[size : size + len(piece)] = piece
            size += len(piece)
        return content[:size]


def pack_archive(arrays: Mapping[str, NDArray[Any]], compress: bool) -> bytes:
    """Inflating takes long, so store no spare bytes, and compress only where it saves much."""
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as members:
        for key, array in arrays.items():
            is_narrow, stream = array.dtype == np.uint32 and array.max(initial=0) < 2**16, io.BytesIO()
            np.save(stream, array.astype(np.uint16) if is_narrow else array, allow_pickle=False)
            content = stream.getvalue()
            shrinks = compress and len(zlib.compress(content, 1)) < len(content) / 2
            method = zipfile.ZIP_DEFLATED if shrinks else zipfile.ZIP_STORED
            members.writestr(zipfile.ZipInfo(f"{key}.npy"), content, method)
    return archive.getvalue()
