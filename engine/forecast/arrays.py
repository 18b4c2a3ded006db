"""The array types of the forecast. Tables are (days, dishes), and days are `date.toordinal()` numbers."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]
Days = NDArray[np.int64]

TINY = 1e-9
