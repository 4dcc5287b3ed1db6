"""The driver is killed in every stage, while a reader polls."""

import os
import random
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest

from plfcore.warehouse.marker import OWN_FOLDER
from plfjobs.stages import STAGES
from tests.support.processes import PLF, PLF_INLINE, running, wait_for
from tests.support.runs import build
from tests.support.warehouses import differences, published_tables, write_night

pytestmark = pytest.mark.cluster

#: Something new in this folder of a table shows that its stage has got that far.
MOMENTS = {"computing": None, "writing": ".", "committed": "_delta_log"}
EVERYWHERE = [(stage.name, moment) for stage in STAGES for moment in MOMENTS]
A_FEW = [("sentences", "writing"), ("sentences", "committed"), ("words", "committed"), ("functors", "writing")]


@contextmanager
def polling(warehouse, *answers):
    """Yields, once the block has ended, which of the answers each reading gave."""
    stop, seen = threading.Event(), []

    def poll():
        while True:
            last, tables = stop.is_set(), published_tables(warehouse)
            seen.append([not differences(tables, answer) for answer in answers].index(True))
            if last:
                return
            stop.wait(1)

    with ThreadPoolExecutor() as pool:
        reader = pool.submit(poll)
        try:
            yield seen
        finally:
            stop.set()
        reader.result()


def kill_at(command, warehouse, stage, moment, log):
    """Whether the run was killed in this stage: a kill that comes a little late lets it finish the stage."""
    folder = warehouse / stage / (MOMENTS[moment] or ".")
    before = set(os.listdir(folder))
    with running(command, log) as driver:

        def is_due():
            begun = f"\n{stage}: started" in f"\n{log.read_text()}"
            return begun and (moment == "computing" or set(os.listdir(folder)) - before)

        later = [f"{other.name}: started" for other in STAGES[[s.name for s in STAGES].index(stage) + 1 :]]
        wait_for(
            lambda: is_due() or driver.poll() is not None or any(line in log.read_text() for line in later),
            stage,
            pause=0.001,
        )
        assert not driver.poll(), log.read_text()
        time.sleep(random.Random(stage).random() / 200 if moment == "computing" else 0)
    return f"{stage}: started" in log.read_text() and driver.returncode == -9


def lands(command, warehouse, stage, moment, log):
    """A late kill of the stage before can let a short one finish untouched. Without its mark, it is built again."""
    if (landed := kill_at(command, warehouse, stage, moment, log)) or moment != "computing":
        return landed
    (warehouse / OWN_FOLDER / "stages" / f"{stage}.json").unlink()
    return kill_at(command, warehouse, stage, moment, log)


@pytest.mark.parametrize(("plf", "kills"), [(PLF_INLINE, EVERYWHERE), (PLF, A_FEW)], ids=["inline", "spark"])
def test_readers_see_whole_runs_and_the_resumed_run_equals_a_clean_one(tmp_path, plf, kills):
    warehouse, corpus = tmp_path / "wh", write_night(tmp_path / "corpus", 1, 600)
    build(warehouse, write_night(corpus, 2), settings={"corpus.profile": "hr"})
    old = published_tables(warehouse)
    (corpus / "night-2.conllu").unlink()
    build(tmp_path / "clean", write_night(corpus, 3, 500), settings={"corpus.profile": "hr"})
    new = published_tables(tmp_path / "clean")
    command = [*plf, "run", corpus, "--prune", "-w", warehouse]

    with polling(warehouse, old, new) as seen:
        landed = [kill for kill in kills if lands(command, warehouse, *kill, tmp_path / "log")]
        with running(command, tmp_path / "log") as driver:
            assert driver.wait() == 0, (tmp_path / "log").read_text()
    print(f"{len(landed)} kills and {len(seen)} readings")
    assert {stage for stage, _ in landed} == {stage for stage, _ in kills}
    assert len(landed) >= min(20, len(kills) - 1)
    assert seen == sorted(seen) and (seen[0], seen[-1]) == (0, 1)
    assert "cooccurrences: started" not in (tmp_path / "log").read_text()
