"""Run a command with DATABASE_URL and REDIS_URL set to throwaway servers, which are removed however it ends."""

import os
import signal
import subprocess
import sys

from tests.servers import PostgreSQL, Redis

signal.signal(signal.SIGTERM, signal.default_int_handler)
with PostgreSQL() as database, Redis() as broker:
    sys.exit(subprocess.call(sys.argv[1:], env={**os.environ, "DATABASE_URL": database.url, "REDIS_URL": broker.url}))
