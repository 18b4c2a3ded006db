"""Races between real threads, each on its own database connection."""

import threading
from concurrent.futures import ThreadPoolExecutor

from django.db import connection


def race(*acts):
    """Start the acts at the same moment, and give each one's result or exception."""
    start = threading.Barrier(len(acts))

    def run(act):
        start.wait()
        try:
            return act()
        except Exception as error:
            return error
        finally:
            connection.close()

    with ThreadPoolExecutor(len(acts)) as pool:
        return list(pool.map(run, acts))
