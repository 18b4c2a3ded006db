import json
import re
import subprocess
import sys
from pathlib import Path

import pytest

from restock.engine_commands import main
from tests.engine.kitchens import kitchen

SNAPSHOT = kitchen().model_dump_json()


def test_a_file_gets_one_answer(tmp_path, capsys):
    (path := tmp_path / "snapshot.json").write_text(SNAPSHOT)
    assert main("plan", [str(path)]) == 0
    answer = json.loads(capsys.readouterr().out)
    assert answer["new_cash"] == "20.00"
    assert answer["orders"] == [
        {"offer": "market/veg", "packs": 10, "arrives": "2027-06-07", "order_by": "2027-06-07T15:00"}
    ]
    assert main("forecast", [str(path)]) == 0
    assert json.loads(capsys.readouterr().out)["forecast"]["2027-06-07"]["veg dish"]["mean"] == 10


@pytest.mark.parametrize(("name", "error"), [("bad.json", "now: is required"), ("absent.json", "file: cannot read")])
def test_a_bad_or_missing_file_exits_with_two(tmp_path, capsys, name, error):
    (tmp_path / "bad.json").write_text("{}")
    assert main("plan", [str(tmp_path / name)]) == 2
    assert json.loads(capsys.readouterr().out)["error"].startswith(error)


def test_a_stream_answers_each_line_at_once_outlives_bad_ones_and_never_loads_django():
    script = (
        "import sys; from restock.engine_commands import main; sys.exit(main('plan', ['-']) or 'django' in sys.modules)"
    )
    with subprocess.Popen([sys.executable, "-c", script], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:

        def ask(data):
            process.stdin.write(data + b"\n")
            process.stdin.flush()
            return json.loads(process.stdout.readline())

        assert ask(SNAPSHOT.encode("utf-8-sig"))["outcome"] == "REVISE_PLAN"
        assert "not valid JSON" in ask(b"\n  \r\n{oops")["error"]
        assert "not UTF-8" in ask(b'{"now": "\xe9"}')["error"]
        assert ask(SNAPSHOT.encode() + b"\r")["outcome"] == "REVISE_PLAN"
    assert process.returncode == 0


def test_the_manual_s_example_gets_the_answer_that_it_shows(tmp_path, capsys):
    manual = (Path(__file__).parents[2] / "docs" / "snapshot.md").read_text(encoding="utf-8")
    snapshot, answer, *_ = re.findall(r"```json\n(.*?)```", manual, re.DOTALL)
    (path := tmp_path / "kitchen.json").write_text(snapshot)
    assert main("plan", [str(path)]) == 0
    assert json.loads(capsys.readouterr().out) == json.loads(answer)
