"""A file's bytes, within the limits, and what to say of the formats that are not read."""

import gzip
import hashlib
import io
import math
import re
import zlib
from pathlib import Path

lazy from charset_normalizer import from_bytes

from nnviz.core.errors import InputError

MAX_BYTES = 1_000_000_000  # packed and unpacked
# Among all encodings, a few accents are too little to go by.
ENCODINGS = ["utf_32", "utf_16", "utf_16_le", "utf_8", "cp1252"]
GZIP = b"\x1f\x8b"
DAMAGED = "is cut short or damaged. Save or download it again."
FORMATS = (
    "nnviz reads data from CSV, TSV, .xlsx, .ods, .npz, .mat and IDX files, and weights from "
    ".mat, .npz, .safetensors and Nielsen's JSON."
)
PICKLE = (
    "is a pickle, which could run code, so it is not opened. Save its arrays with np.savez. "
    "If it is mnist.pkl.gz: MNIST is built in, as the lesson mnist."
)
PYTORCH_PICKLE = (
    "is a PyTorch pickle, which could run code, so it is not opened. Save the weights with "
    "safetensors.torch.save_file(model.state_dict(), path)."
)
KERAS_ADVICE = 'In Keras, save the weights with np.savez("weights.npz", *model.get_weights()).'
MAX_GZIP_DEPTH = 3  # some servers compress a .gz file again
# By a pattern for their first bytes.
UNREAD_FORMATS = {
    rb"MATLAB 7\.3": "is in MATLAB's v7.3 format. Save it again with save -v7.",
    rb"\x89HDF": (
        "is an HDF5 file. Save its arrays with np.savez, or in Octave or MATLAB with save -v7. "
        f"{KERAS_ADVICE}"
    ),
    rb"Octave-1-[LB]": "is in Octave's binary format. Save it with save -v7, or with plain save.",
    rb"\x80\x02\x8a\nl\xfc\x9c": PYTORCH_PICKLE,
    rb"PK\x03\x04.{26}[^/]{0,255}/(data\.pkl|\.format_version)": PYTORCH_PICKLE,
    rb"\x80[\x02-\x05]|\(+[dl]p\d\n|\(*cnumpy[\w.]*\n": PICKLE,
    rb"\x08[\x01-\x1f][\x12\x3a]": f"is an ONNX model, which is not read. {FORMATS}",
    rb"%PDF-|\x89PNG|\xff\xd8\xff|GIF8[79]a": f"is a picture or a PDF file. {FORMATS}",
    rb"BZh\d1AY&SY|\xfd7zXZ|7z\xbc\xaf|Rar!\x1a|\x28\xb5\x2f\xfd|.{257}ustar(  )?\0": (
        "is an archive. Unpack it first."
    ),
    rb"PAR1\x15|ARROW1\0|SQLite format 3\0": "is a binary table. Save it as CSV.",
    rb"(?i:(\xef\xbb\xbf)?\s*<(!doctype|html\b|head>))": (
        "is a web page, not the file itself. Download it again, by its “raw” or download link."
    ),
    rb"(\xef\xbb\xbf)?\s*<\?xml": f"is an XML document or a web page. {FORMATS}",
    rb"version https://git-lfs": (
        "is a Git LFS pointer, not the file itself. Fetch that with git lfs pull."
    ),
}


def read_content(path: Path, limit: int = MAX_BYTES) -> bytes:
    try:
        with path.open("rb") as file:
            _refuse_larger(size := path.stat().st_size, limit)
            content = file.read((size or limit) + 1)  # a pipe does not tell its size
    except OSError as error:
        raise InputError(f"{error.strerror}.") from None
    _refuse_larger(len(content), limit)
    for _ in range(MAX_GZIP_DEPTH):
        if content.startswith(GZIP) and not is_safetensors(content):
            content = _gunzipped(content, limit)
    if not content or content.isspace():
        raise InputError("is empty.")
    for pattern, why in UNREAD_FORMATS.items():
        if re.match(pattern, content, re.DOTALL) and not is_safetensors(content):
            raise InputError(why)
    return content


def is_safetensors(content: bytes) -> bool:
    """Its first bytes are the length of its header, which may equal any other format's magic."""
    return content[5:9] == b"\0\0\0{"


def detect_encoding(content: bytes) -> str | None:
    """Return the first of ENCODINGS that decodes `content`, or None."""
    matches = from_bytes(content, cp_isolation=ENCODINGS, threshold=math.inf)
    # The library's own ranking takes short UTF-8 text with symbols, such as "∇1 = 2", for others.
    valid = {name for match in matches for name in match.could_be_from_charset}
    is_wide = b"\0" in content[:4]
    names = (name for name in ENCODINGS if name in valid and (is_wide or name != "utf_16_le"))
    return next((name.replace("_", "-") for name in names), None)


def decode_text(content: bytes) -> str | None:
    """Return `content` as text with Unix line ends, or None if it is in none of ENCODINGS."""
    if not (encoding := detect_encoding(content)):
        return None
    return io.TextIOWrapper(io.BytesIO(content), encoding).read().removeprefix("\ufeff")


def hash_content(content: bytes) -> bytes:
    return hashlib.sha256(content).digest()


def has_changed(path: Path, digest: bytes) -> bool:
    """Return whether a file exists at `path` whose content does not hash to `digest`."""
    try:
        return path.exists() and hash_content(read_content(path)) != digest
    except InputError:
        return True


def refuse_unpacked(size: int, limit: int) -> None:
    if size > limit:
        raise InputError(f"unpacks to over {limit // 10**6:,} MB, the limit.")


def _refuse_larger(size: int, limit: int) -> None:
    if size > limit:
        raise InputError(f"is larger than {limit // 10**6:,} MB, the limit.")


def _gunzipped(content: bytes, limit: int) -> bytes:
    """It is measured first, because the size that a gzip file states can be false."""
    try:
        with gzip.GzipFile(fileobj=io.BytesIO(content)) as file:
            refuse_unpacked(size := file.seek(limit + 1), limit)
            file.rewind()
            return file.read(size)
    except OSError, EOFError, zlib.error:
        raise InputError(DAMAGED) from None
