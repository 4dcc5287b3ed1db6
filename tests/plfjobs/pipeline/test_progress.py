import re
import sys
import threading

from plfjobs.pipeline.progress import Pace, stage_progress


def test_rate_and_time_left_start_afresh_with_each_pass():
    pace = Pace()
    assert pace.describe(0, 10, now=100) == "0 of 10 tasks"
    assert pace.describe(2, 10, now=130) == "2 of 10 tasks, 4.0 a minute, 0:02:00 left in this pass"
    assert pace.describe(0, 10, now=250) == "0 of 10 tasks"
    assert pace.describe(5, 10, now=255) == "5 of 10 tasks, 60.0 a minute, 0:00:05 left in this pass"
    assert pace.describe(0, 0, now=260) == "on the driver"


def test_the_clock_the_bar_and_the_time_left_fit_80_columns(capsys, monkeypatch):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    monkeypatch.setattr("plfjobs.pipeline.progress._SECONDS_A_REDRAW", 0.01)
    for name, value in {"COLUMNS": "80", "TERM": "xterm"}.items():
        monkeypatch.setenv(name, value)
    polls, drawn = iter(range(100, 178)), threading.Event()

    def poll():
        if (finished := next(polls)) == 103:
            drawn.set()
        return finished, 178

    with stage_progress("phrase_contexts", "15/18", poll, None):
        drawn.wait(30)
    shown = re.sub(r"\x1b\[[0-9;?]*[a-zA-Z]", "", capsys.readouterr().err)
    assert re.search(r"15/18 phrase_contexts 0:00:\d\d ━[━╸╺ ]{14} 102 of 178 tasks, 0:00:\d\d left", shown)
