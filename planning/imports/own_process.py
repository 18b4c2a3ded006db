"""Working on a large file in a process of its own, where the workers are otherwise threads of the web server.

A thread that computes holds Python's interpreter lock, and a request would wait for that again after every row that it
reads. The file's memory also goes back to the system, and running out of it does not end the server.
"""

import os
import subprocess
import sys
import threading


def work_in_own_process(job_id: int) -> None:
    """Returns when the process has ended. If it dies, the job's lease runs out as any other worker's would."""
    variables = os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))}
    command = [sys.executable, "-P", "-m", __name__, str(job_id)]
    # In a session of its own it gets no Ctrl-C, and ends with the server instead.
    with subprocess.Popen(command, env=variables, stdin=subprocess.PIPE, start_new_session=True) as process:
        process.wait()


def _end_with_parent() -> None:
    """The pipe closes however the server ends."""
    os.read(sys.stdin.fileno(), 1)
    os._exit(1)


def main() -> None:
    import gc

    import django

    threading.Thread(target=_end_with_parent, daemon=True).start()
    # A million lines are many objects that live on, and Python would look through them for garbage every 700.
    gc.set_threshold(50_000)
    django.setup()
    from planning.imports.worker import work

    work(int(sys.argv[1]))


if __name__ == "__main__":
    main()
