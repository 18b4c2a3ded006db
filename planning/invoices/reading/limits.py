"""How much one document may ask of the machine. The docs state each of these."""

MEGABYTE = 1024 * 1024
MOST_BYTES = 20 * MEGABYTE
"""In one file."""
MOST_PAGES = 20
"""In one document, however many files it comes in."""
MOST_PIXELS = 65_000_000
"""In one picture. A phone's 64-megapixel photo fits."""
MOST_CHARACTERS = 30_000
"""On one page of a PDF. Terms in small print come to about half of this."""
MOST_LINES = 2_000
"""In one e-invoice."""
MOST_PAGE_SECONDS = 60
"""Of CPU, for finding the lines on all of a document's pages."""
MOST_OCR_SECONDS = 180
"""For one page, by the clock."""

TOO_MANY_PIXELS = f"This picture has more than {MOST_PIXELS // 10**6} megapixels, which is the limit."
