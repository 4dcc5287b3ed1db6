"""The lease, and whole runs with no JVM, on an object store."""

import subprocess
import sys

import pytest

from plfcore.errors import SetupError, UserError, WarehouseBusy
from plfcore.location import Location
from plfjobs.pipeline import lease
from plfjobs.pipeline.lock import locked
from plfjobs.pipeline.republish import roll_back, rollback_target
from plfjobs.workflows.staleness import table_states
from tests.support.runs import build
from tests.support.s3 import SECRET, bucket, s3_endpoint  # noqa: F401
from tests.support.warehouses import differences, published_tables, write_night

ONLY = ["words"]


@pytest.fixture
def warehouse(bucket, monkeypatch):  # noqa: F811
    monkeypatch.setattr(lease, "SECONDS_A_RENEWAL", 0.2)
    return Location(f"{bucket}/wh")


def test_a_live_lease_refuses_and_a_released_one_does_not(warehouse):
    with locked(warehouse), pytest.raises(WarehouseBusy, match="process"), locked(warehouse):
        pass
    with locked(warehouse) as lock:
        lock.confirm()


def test_a_dead_lease_is_taken_over_and_its_holder_can_publish_nothing(warehouse, monkeypatch):
    monkeypatch.setattr(lease, "SECONDS_TO_EXPIRE", 1)
    monkeypatch.setattr(lease.Lease, "_keep_renewing", lambda self: None)
    paused = lease.Lease(warehouse / "_plf" / "lock")
    assert paused.acquire("paused") is None
    with locked(warehouse) as lock:
        with pytest.raises(WarehouseBusy, match="lost"):
            paused.confirm()
        paused.release()
        lock.confirm()


def test_of_two_runs_that_both_find_the_lease_free_one_wins(warehouse, monkeypatch):
    first, second = (lease.Lease(warehouse / "_plf" / "lock") for _ in range(2))
    replace = second._replace

    def overtaken(seen, holder):
        assert first.acquire("first") is None
        return replace(seen, holder)

    monkeypatch.setattr(second, "_replace", overtaken)
    for _ in ("no object yet", "a released one"):
        assert second.acquire("second") is not None
        first.confirm()
        first.release()


def test_nightly_runs_and_a_rollback_equal_those_on_a_disk(warehouse, tmp_path):
    corpus = warehouse.parent / "corpus"
    for seed in (1, 2, 3):
        file = write_night(tmp_path / "corpus", seed, 60) / f"night-{seed}.conllu"
        (corpus / file.name).write_bytes(file.read_bytes())
        build(warehouse, corpus, only=ONLY, settings={"run.keep": 2})
    assert sum(entry.extension == "parquet" for entry in (warehouse / "words").entries()) == 2
    with locked(warehouse) as lock:
        roll_back(rollback_target(warehouse, None), lock)
    build(tmp_path / "wh", corpus / "night-1.conllu", corpus / "night-2.conllu", only=ONLY)
    assert not differences(published_tables(warehouse), published_tables(tmp_path / "wh"))
    with pytest.raises(UserError, match="not a warehouse"):
        build(corpus, corpus)


def test_status_sees_a_changed_file_in_the_store(warehouse, tmp_path):
    file = warehouse.parent / "night.conllu"
    text = (write_night(tmp_path / "corpus", 1, 20) / "night-1.conllu").read_bytes()
    file.write_bytes(text)
    snapshot = build(tmp_path / "wh", file, only=["sentences"]).snapshot
    assert "stale" not in {row["state"] for row in table_states(snapshot)[0]}
    file.write_bytes(text * 2)
    assert "stale" in {row["state"] for row in table_states(snapshot)[0]}


def test_endpoint_and_keys_may_come_from_a_profile(warehouse, tmp_path, monkeypatch, s3_endpoint):  # noqa: F811
    build(warehouse, write_night(tmp_path / "corpus", 1, 60), only=ONLY)
    (tmp_path / "aws-config").write_text(f"[profile crawl]\nendpoint_url = {s3_endpoint}\nregion = us-east-1\n")
    (tmp_path / "aws-credentials").write_text(f"[crawl]\naws_access_key_id = a\naws_secret_access_key = {SECRET}\n")
    for variable in ("AWS_ENDPOINT_URL", "AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY"):
        monkeypatch.delenv(variable)
    monkeypatch.setenv("AWS_PROFILE", "crawl")
    read = (
        "import sys, boto3; from tests.support.warehouses import published_tables\n"
        "assert boto3.client('s3').meta.endpoint_url == sys.argv[2]; print(len(published_tables(sys.argv[1])['words']))"
    )
    words = subprocess.check_output([sys.executable, "-c", read, str(warehouse), s3_endpoint], text=True)
    assert int(words) > 50


def test_a_missing_bucket_is_one_message(warehouse, tmp_path):
    with pytest.raises(SetupError, match="Check the bucket's name") as refusal:
        build("s3://no-such-bucket/wh", write_night(tmp_path / "corpus", 1, 5))
    assert SECRET not in str(refusal.value)
