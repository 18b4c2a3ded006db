"""Make a PDF's page look photographed: on a table, turned, in perspective, under a shadow, blurred and grainy."""

import io
from random import Random

import numpy as np
from PIL import Image, ImageFilter

from planning.invoices.reading import files

TABLE = (96, 78, 60)


def photograph(pdf: bytes, page: int, random: Random) -> bytes:
    paper = files.draw(pdf, page, 2200)
    width, height = paper.size
    margin = min(paper.size) * 0.08
    corners = [
        (-margin, -margin),
        (width + margin, -margin),
        (width + margin, height + margin),
        (-margin, height + margin),
    ]
    seen = [(x + random.uniform(-0.4, 0.4) * margin, y + random.uniform(-0.4, 0.4) * margin) for x, y in corners]
    frame = [(0, 0), (width, 0), (width, height), (0, height)]
    equations = [
        row
        for (x, y), (u, v) in zip(frame, seen, strict=True)
        for row in ([x, y, 1, 0, 0, 0, -u * x, -u * y], [0, 0, 0, x, y, 1, -v * x, -v * y])
    ]
    perspective = np.linalg.solve(equations, np.ravel(seen)).tolist()
    photo = paper.transform(
        paper.size, Image.Transform.PERSPECTIVE, perspective, Image.Resampling.BICUBIC, fillcolor=TABLE
    )
    # One in five is sideways or upside down, with nothing in the file to say so.
    turn = random.uniform(-6, 6) + (random.choice((90, 180, 270)) if random.random() < 0.2 else 0)
    photo = photo.rotate(turn, Image.Resampling.BICUBIC, expand=True, fillcolor=TABLE)
    photo = photo.filter(ImageFilter.GaussianBlur(random.uniform(0.5, 1.0)))

    down, across = np.ogrid[0 : 1 : photo.height * 1j, 0 : 1 : photo.width * 1j]
    edge = (across - random.uniform(0.3, 0.7)) * random.uniform(-1, 1) + down - random.uniform(0.2, 0.6)
    light = (0.95 - 0.2 * across) * (1 - random.uniform(0.25, 0.5) / (1 + np.exp(-40 * edge)))
    grain = np.random.default_rng(random.getrandbits(32)).standard_normal(light.shape, np.float32) * 4
    pixels = np.asarray(photo) * light[..., None].astype(np.float32) + grain[..., None]
    jpeg = io.BytesIO()
    Image.fromarray(pixels.clip(0, 255).astype(np.uint8)).save(jpeg, "JPEG", quality=75)
    return jpeg.getvalue()
