import os
import pickle

import pytest

from plfcore.errors import UserError
from plfcore.location import Location


@pytest.mark.parametrize("url", ["s3://b/w", "s3a://b/w/", "S3://b/w"])
def test_every_spelling_of_an_s3_url_is_one_location(url):
    location = pickle.loads(pickle.dumps(Location(url)))
    assert (str(location), location.path, location.for_spark) == ("s3://b/w", "b/w", "s3a://b/w")


@pytest.mark.parametrize("url", ["s3://key:hunter2@b/w", "s3a://key:hunter2/with/slashes@b/w"])
def test_a_password_in_a_url_is_refused_and_not_repeated(url):
    with pytest.raises(UserError, match="AWS_SECRET_ACCESS_KEY") as refusal:
        Location(url)
    assert "hunter2" not in str(refusal.value)


def test_a_scheme_that_nothing_reads_is_named():
    with pytest.raises(UserError, match="Cannot open gopher:// URLs"):
        Location("gopher://127.0.0.1/corpus").exists()


def test_a_failed_write_says_why_and_leaves_no_draft(tmp_path):
    (tmp_path / "taken").mkdir()
    with pytest.raises(UserError, match="Is a directory"):
        Location(tmp_path / "taken").write_bytes(b"x")
    assert [path.name for path in tmp_path.iterdir()] == ["taken"]


def test_a_write_that_fails_half_way_keeps_the_old_bytes(tmp_path):
    file = Location(tmp_path / "out")
    file.write_pieces([b"o", b"ld"])
    with pytest.raises(ZeroDivisionError):
        file.write_pieces(b"%d" % (1 // n) for n in (1, 0))
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"old"]


def test_a_pipe_is_written_to_and_not_replaced(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    reader = os.open(tmp_path / "pipe", os.O_RDONLY | os.O_NONBLOCK)
    Location(tmp_path / "pipe").write_bytes(b"rows")
    assert os.read(reader, 9) == b"rows" and (tmp_path / "pipe").is_fifo()
    os.close(reader)


def test_a_replaced_file_keeps_its_link_and_its_mode(tmp_path):
    file, link = tmp_path / "private.tsv", tmp_path / "link.tsv"
    file.touch(0o600)
    link.symlink_to(file)
    Location(link).write_bytes(b"new")
    assert (link.is_symlink(), file.read_bytes(), file.stat().st_mode & 0o777) == (True, b"new", 0o600)
