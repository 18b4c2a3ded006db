"""Documents' bytes, in the data directory. `Document` describes the layout."""

import hashlib
import os
import tempfile
from pathlib import Path

from planning.branches.errors import RefusedError
from planning.invoices.models import Document


class MissingFileError(RefusedError):
    def __init__(self) -> None:
        super().__init__(
            "Its file is not in ReStock's data directory. Add the same file again. If this keeps happening, "
            "the server and its workers do not share RESTOCK_DATA_DIR."
        )


def digest_of(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def store(data: bytes) -> str:
    """Gives the digest. The file appears whole or not at all, and storing it again changes nothing."""
    path = Document.path_of(digest := digest_of(data))
    if path.exists():
        return digest
    try:
        for folder in (path.parent.parent, path.parent):
            folder.mkdir(mode=0o700, exist_ok=True)
        handle, name = tempfile.mkstemp(dir=path.parent, prefix=".")
        try:
            with os.fdopen(handle, "wb") as file:
                file.write(data)
                file.flush()
                os.fsync(handle)
            Path(name).replace(path)
        finally:
            Path(name).unlink(missing_ok=True)
    except OSError as error:
        raise RefusedError(f"The file could not be kept on the server ({error.strerror}).") from error
    return digest


def contents(document: Document) -> bytes:
    try:
        return document.path.read_bytes()
    except FileNotFoundError as error:
        raise MissingFileError from error
