"""A bare number in a template may be read by a script or a style, so only the filters write a decimal comma."""

DECIMAL_SEPARATOR = "."
THOUSAND_SEPARATOR = ","
TIME_FORMAT = "H:i"
