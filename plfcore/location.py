"""One path or URL, as `pyarrow.fs`, `deltalake` and Spark each want it."""

import errno
import os
import posixpath
import re
import shutil
import tempfile
from collections.abc import Iterable
from contextlib import suppress
from functools import cache

import pyarrow.fs as pafs

from plfcore.errors import SetupError, UserError


class Location:
    """A file or folder on a disk or in an object store. It holds no credentials, so it can be logged and pickled."""

    def __init__(self, where: "str | os.PathLike[str] | Location") -> None:
        text = str(where)
        if text.startswith("file://"):
            text = pafs.FileSystem.from_uri(text)[1]
        scheme, is_url, rest = text.partition("://")
        scheme = scheme.lower()
        if is_url and re.match(r"[^/@]*:[^@]*@", rest):
            raise UserError(
                f"A {scheme}:// URL with a password in it would end up in logs and tables. "
                "Leave it out, and set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or AWS_PROFILE."
            )
        #: Empty on a disk.
        self.scheme: str = {"s3a": "s3", "s3n": "s3"}.get(scheme, scheme) if is_url else ""
        self._rest: str = rest.rstrip("/") if is_url else os.path.abspath(os.path.expanduser(text))

    def __str__(self) -> str:
        return f"{self.scheme}://{self._rest}" if self.scheme else self._rest

    def __repr__(self) -> str:
        return f"Location({str(self)!r})"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Location) and str(self) == str(other)

    def __hash__(self) -> int:
        return hash(str(self))

    def __truediv__(self, name: str) -> "Location":
        return Location(f"{self}/{name}")

    @property
    def parent(self) -> "Location":
        return Location(posixpath.dirname(str(self)))

    def resolve(self, where: str) -> "Location":
        """`where`, taken from this folder if it is relative."""
        return Location(where) if "://" in where or where.startswith(("/", "~")) else self / where

    @property
    def authority(self) -> str:
        """The bucket or the host; empty on a disk."""
        return self._rest.partition("/")[0]

    @property
    def fs(self) -> pafs.FileSystem:
        return _file_system(self.scheme, self.authority)

    @property
    def path(self) -> str:
        """The path within `fs`."""
        return "/" + self._rest.partition("/")[2] if self.scheme == "hdfs" else self._rest

    @property
    def for_spark(self) -> str:
        scheme = {"": "file", "s3": "s3a"}.get(self.scheme, self.scheme)
        return f"{scheme}://{self._rest}"

    @property
    def storage_options(self) -> dict[str, str]:
        """What `deltalake` needs beside `str(self)`. It may hold keys: never log or store it."""
        if self.scheme != "s3":
            return {}
        from plfcore.s3 import bucket

        return bucket(self.authority).delta_options()

    def info(self) -> pafs.FileInfo:
        try:
            return self.fs.get_file_info(self.path)
        except OSError as error:
            raise self._unreachable(error) from None

    def exists(self) -> bool:
        return self.info().type != pafs.FileType.NotFound

    def entries(self) -> list[pafs.FileInfo]:
        """What lies directly in this folder; nothing if there is no such folder."""
        try:
            return self.fs.get_file_info(pafs.FileSelector(self.path, allow_not_found=True))
        except OSError as error:
            raise self._unreachable(error) from None

    def _unreachable(self, error: OSError) -> SetupError:
        advice = "Check the path and its permissions."
        if self.scheme == "s3":
            from plfcore.s3 import ADVICE as advice
        return SetupError(f"Cannot reach {self}: {str(error).rstrip('.')}. {advice}")

    def read_bytes(self) -> bytes:
        try:
            with self.fs.open_input_stream(self.path, compression=None) as stream:
                return stream.read()
        except FileNotFoundError:
            raise UserError(f"There is no file {self}. Check the path.") from None
        except OSError as error:
            raise UserError(f"Cannot read {self}: {error}. Name a file that you may read, not a pipe.") from None

    def read_text(self) -> str:
        try:
            return self.read_bytes().decode("utf-8-sig")
        except UnicodeDecodeError as error:
            line = error.object.count(b"\n", 0, error.start) + 1
            raise UserError(f"{self}, line {line}, is not UTF-8 text. Save the file as UTF-8.") from None

    def write_bytes(self, data: bytes) -> None:
        self.write_pieces([data])

    def write_pieces(self, pieces: Iterable[bytes]) -> None:
        """Replace the file in one step: a reader sees the old bytes or all of the new."""
        try:
            (self._upload if self.scheme else self._replace)(pieces)
        except OSError as error:
            cause = os.strerror(error.errno) if error.errno else str(error).rstrip(".")
            if error.errno in (errno.ENOSPC, errno.EDQUOT):
                raise SetupError(f"Cannot write {self}: {cause}. Free some space, and try again.") from None
            raise UserError(f"Cannot write {self}: {cause}. Check the path and its permissions.") from None

    def _replace(self, pieces: Iterable[bytes]) -> None:
        if _is_special(self.path):
            with open(self.path, "ab") as stream:  # A device or a pipe is written to, never replaced.
                stream.writelines(pieces)
            return
        target = os.path.realpath(self.path)
        draft = f"{target}.part"
        os.makedirs(os.path.dirname(target), exist_ok=True)
        try:
            with open(draft, "wb") as file:
                if os.path.isfile(target):
                    with suppress(OSError):  # Some network disks have no modes.
                        shutil.copymode(target, draft)
                file.writelines(pieces)
            os.replace(draft, target)
        finally:
            if os.path.isfile(draft):
                os.remove(draft)

    def _upload(self, pieces: Iterable[bytes]) -> None:
        """Arrow completes an upload even after an error, so it starts only when every piece exists."""
        with tempfile.SpooledTemporaryFile(max_size=16 << 20) as draft:
            for piece in pieces:
                draft.write(piece)
            draft.seek(0)
            with self.fs.open_output_stream(self.path, compression=None) as stream:
                shutil.copyfileobj(draft, stream)


def _is_special(path: str) -> bool:
    return path.startswith(("/dev/std", "/dev/fd/")) or (os.path.exists(path) and not os.path.isfile(path))


@cache
def _file_system(scheme: str, authority: str) -> pafs.FileSystem:
    if scheme == "s3":
        from plfcore.s3 import bucket

        return bucket(authority).file_system()
    try:
        return pafs.FileSystem.from_uri(f"{scheme}://{authority}")[0] if scheme else pafs.LocalFileSystem()
    except (OSError, ValueError, NotImplementedError):
        raise UserError(f"Cannot open {scheme}:// URLs. Copy the files to a disk or to S3 first.") from None
