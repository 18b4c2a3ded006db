"""The OCR process: a grey picture as a NumPy array on standard input, and its phrases as JSON on standard output.

It is run as a script, and imports nothing of ReStock. The method:

1. Even out shadows, by dividing the picture by its own background.
2. Find text in a small copy. The shapes of the boxes give the angle of the page, the size of its type and where on
   the picture it is. Reading a few boxes both ways up tells whether it is upside down.
3. Turn the picture upright, cut it to the text, and find text again at a scale that suits the type. The limit is on
   area, so a long slip is read whole.
4. Read each box from the picture at its full size. RapidOCR's own pipeline would take a tall box, such as a lone
   digit, for vertical writing and lose it, so the boxes are cut here.
"""

import io
import json
import math
import os
import sys
from pathlib import Path
from typing import Any

# onnxruntime reports its use to Microsoft unless this is set before it is imported.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

import cv2
import numpy as np
import rapidocr
from numpy.typing import NDArray

Array = NDArray[Any]

FIRST_LOOK_PIXELS = 600_000
MOST_PIXELS = 2_600_000
BOX_HEIGHT = 30
"""In pixels. Taller type is found no better, and costs more."""
MOST_BOXES = 1_500
LEAST_SCORE = 0.5


def main() -> None:
    cv2.setNumThreads(1)
    answer, sys.stdout = sys.stdout, sys.stderr
    json.dump(phrases(start_engine(), np.load(io.BytesIO(sys.stdin.buffer.read()))), answer)


def start_engine() -> Any:
    # Given the path of each model, RapidOCR never downloads one.
    models = Path(rapidocr.__file__).parent / "models"
    return rapidocr.RapidOCR(
        params={
            "Det.model_path": str(models / "PP-OCRv6_det_small.onnx"),
            "Rec.model_path": str(models / "PP-OCRv6_rec_small.onnx"),
            "Det.limit_side_len": 32,
            "Det.max_candidates": MOST_BOXES,
            "Det.box_thresh": 0.4,
            "Rec.rec_img_shape": [3, 48, 128],
            "Global.use_cls": False,
            "Global.use_preprocess_img": False,
            "Global.use_vertical_padding": False,
            "Global.return_word_box": True,
            "Global.log_level": "error",
            "EngineConfig.onnxruntime.intra_op_num_threads": 1,
            "EngineConfig.onnxruntime.inter_op_num_threads": 1,
        }
    )


def phrases(engine: Any, grey: Array) -> list[dict[str, Any]]:
    picture = _without_shadows(grey)
    boxes = _find(engine, picture, min(1.5, math.sqrt(FIRST_LOOK_PIXELS / picture.size)))
    if not boxes:
        return []
    picture, height = _upright(engine, picture, boxes)
    boxes = _find(engine, picture, min(2, BOX_HEIGHT / height, math.sqrt(MOST_PIXELS / picture.size)))
    if not boxes:
        return []
    read = _read(engine, [_cut(picture, box) for box in boxes])
    return [
        {"corners": box.round(1).tolist(), "words": _words(text, found)}
        for box, text, score, found in zip(boxes, read.txts, read.scores, read.word_results, strict=True)
        if text.strip() and score >= LEAST_SCORE
    ]


def _without_shadows(grey: Array) -> Array:
    shrink = min(1, math.sqrt(100_000 / grey.size))
    small = cv2.resize(grey, _size(grey, shrink), interpolation=cv2.INTER_AREA)
    paper = cv2.medianBlur(cv2.morphologyEx(small, cv2.MORPH_CLOSE, np.ones((11, 11), np.uint8)), 5)
    return cv2.divide(grey, cv2.resize(np.maximum(paper, 40), _size(grey, 1)), scale=245)


def _size(picture: Array, scale: float) -> tuple[int, int]:
    return max(32, round(picture.shape[1] * scale)), max(32, round(picture.shape[0] * scale))


def _find(engine: Any, picture: Array, scale: float) -> list[Array]:
    """Boxes of four corners, clockwise from the top left, in the picture's own pixels."""
    size = _size(picture, scale)
    scaled = cv2.resize(picture, size, interpolation=cv2.INTER_AREA if scale < 1 else cv2.INTER_CUBIC)
    boxes = getattr(engine(cv2.cvtColor(scaled, cv2.COLOR_GRAY2BGR), use_det=True, use_rec=False), "boxes", None)
    back = np.array(picture.shape[::-1]) / size
    return [] if boxes is None else [np.array(box) * back for box in boxes]


def _read(engine: Any, cuts: list[Array]) -> Any:
    return engine.recognize_txt([cv2.cvtColor(cut, cv2.COLOR_GRAY2BGR) for cut in cuts])


def _sides(box: Array) -> tuple[float, float]:
    return math.dist(box[0], box[1]), math.dist(box[0], box[3])


def _cut(picture: Array, box: Array) -> Array:
    width, height = (max(4, round(side)) for side in _sides(box))
    target = np.array([[0, 0], [width, 0], [width, height], [0, height]], np.float32)
    matrix = cv2.getPerspectiveTransform(box.astype(np.float32), target)
    return cv2.warpPerspective(picture, matrix, (width, height), flags=cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE)


def _upright(engine: Any, picture: Array, boxes: list[Array]) -> tuple[Array, float]:
    """The part of the picture that has text, the right way up, and the usual height of a box in it."""
    boxes = [box if _sides(box)[0] >= _sides(box)[1] else np.roll(box, -1, axis=0) for box in boxes]
    along = np.array([complex(*(box[1] - box[0])) for box in boxes])
    # Squaring doubles each angle, so that opposite directions agree, and lets long boxes count for more.
    angle = float(np.angle((along**2).sum())) / 2
    forward = np.exp(1j * angle)
    boxes = [
        box if (side / forward).real > 0 else np.roll(box, 2, axis=0) for box, side in zip(boxes, along, strict=True)
    ]

    longest = sorted(boxes, key=lambda box: -_sides(box)[0] / max(1, _sides(box)[1]))[:5]
    samples = [cut[:, : 8 * len(cut)] for cut in (_cut(picture, box) for box in longest)]
    scores = _read(engine, samples + [cv2.rotate(cut, cv2.ROTATE_180) for cut in samples]).scores
    if sum(scores[len(samples) :]) > sum(scores[: len(samples)]):
        angle += math.pi

    height = max(4, float(np.median([_sides(box)[1] for box in boxes])))
    matrix = cv2.getRotationMatrix2D((0, 0), math.degrees(angle), 1)
    corners = np.concatenate(boxes) @ matrix[:, :2].T
    start, end = corners.min(axis=0) - 3 * height, corners.max(axis=0) + 3 * height
    matrix[:, 2] = -start
    size = (end - start).astype(int).tolist()
    return cv2.warpAffine(picture, matrix, size, flags=cv2.INTER_CUBIC, borderValue=(245,)), height


def _words(text: str, found: Any) -> list[tuple[str, float, float, float]]:
    """Each word, where it starts and ends as shares of the box's width, and the score of its least sure letter."""
    scores = iter(score for letter, score in zip(text, found.confs, strict=False) if not letter.isspace())
    width = found.line_txt_len
    return [
        (
            "".join(letters),
            max(0, (columns[0] - 0.7) / width),
            min(1, (columns[-1] + 1.7) / width),
            min(next(scores, 0) for _ in letters),
        )
        for letters, columns in zip(found.words, found.word_cols, strict=True)
    ]


if __name__ == "__main__":
    main()
