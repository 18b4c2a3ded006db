"""Have a picture read by OCR, in a process of its own.

The models take most of a gigabyte and keep it, so each page gets a new process, which is stopped if it overruns.
"""

import io
import logging
import os
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import numpy as np
from PIL import Image
from pydantic import BaseModel, TypeAdapter

from planning.invoices.reading import limits
from planning.invoices.reading.result import UnreadableError

logger = logging.getLogger(__name__)

HOW_TO_ADD = (
    "Photos and scans are not read on this server. To have them read, install ReStock with its ocr extra: "
    "pipx install --force '.[ocr]'."
)
_SCRIPT = Path(__file__).with_name("ocr_process.py")
_SETTINGS = {"ORT_DISABLE_TELEMETRY": "1", "OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}


class Phrase(BaseModel):
    corners: list[tuple[float, float]]
    """Clockwise from the top left."""
    words: list[tuple[str, float, float, float]]
    """Each word's text, its start and end as shares of the phrase's width, and its score."""


PHRASES = TypeAdapter(list[Phrase])


def is_installed() -> bool:
    return all(find_spec(name) for name in ("rapidocr", "onnxruntime"))


def recognise(picture: Image.Image) -> list[Phrase]:
    array = io.BytesIO()
    np.save(array, np.asarray(picture.convert("L")))
    try:
        run = subprocess.run(
            [sys.executable, "-P", _SCRIPT],
            input=array.getvalue(),
            capture_output=True,
            env=os.environ | _SETTINGS,
            timeout=limits.MOST_OCR_SECONDS,
            check=True,
        )
    except subprocess.TimeoutExpired as error:
        raise UnreadableError(
            f"A page was not read in {limits.MOST_OCR_SECONDS} seconds, which is the limit."
        ) from error
    except subprocess.CalledProcessError as error:
        logger.error("OCR ended with status %s: %s", error.returncode, error.stderr[-2000:].decode(errors="replace"))
        raise UnreadableError(
            "Reading this picture failed. The server may be short of memory; its log says more."
        ) from error
    return PHRASES.validate_json(run.stdout)
