import os
import tempfile

os.environ["RESTOCK_DATA_DIR"] = tempfile.mkdtemp(prefix="restock-tests-")

from restock.settings import *  # noqa: F403
