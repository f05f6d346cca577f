"""Folders to archive, and tars with members that no folder would give."""

import io
import os
import stat
import tarfile
from pathlib import Path

from shell import numbers, output

# Root reads any file, unless it gives up the capabilities to.
UNPRIVILEGED = "setpriv --bounding-set=-dac_override,-dac_read_search" if os.geteuid() == 0 else ""

# One character as CESU-8, which is not UTF-8 but converts to the name after it.
CESU = os.fsdecode(b"\xed\xa0\xbd\xed\xb8\x80")
ODD_NAMES = ["caf\u00e9", "cafe\u0301", os.fsdecode(b"latin-\xe9"), CESU, "\U0001f600"]
ODD_NAMES += ["line\nbreak\x1b[2J", "-rf *"]


def make_tree() -> None:
    """Fills `tree` with a member of each kind."""
    deep = Path("tree", *["d" * 200] * 4)
    deep.mkdir(parents=True)
    (deep / ("f" * 255)).write_text("deep")
    Path("tree/long-link").symlink_to(deep.relative_to("tree"))
    for number, name in enumerate(ODD_NAMES):
        Path("tree", name).write_text(str(number))
    Path("tree/odd-link").symlink_to(CESU)
    Path("tree/large").write_bytes(numbers())
    output("""cd tree; mkdir empty locked; echo text > locked/small; touch nothing; mkfifo fifo
        ln large hard; ln locked/small hard-small; ln nothing hard-nothing; ln -s /nowhere dangling
        truncate -s 1M all-hole ends-in-hole; echo start 1<> ends-in-hole
        truncate -s 1M starts-with-hole; echo end >> starts-with-hole
        chmod 750 large; chmod 555 locked; touch -d '2001-02-03 04:05:06.789' large locked""")


def snapshot(folder: str, *, times: bool = True) -> dict[str, object]:
    """All that an archive should keep of a folder's contents."""
    found: dict[str, object] = {}
    for path in Path(folder).rglob("*"):
        status = path.lstat()
        content: object = None
        if stat.S_ISLNK(status.st_mode):
            content = path.readlink()
        elif stat.S_ISREG(status.st_mode):
            content = (path.read_bytes(), status.st_nlink)
        time = status.st_mtime_ns if times else 0
        found[str(path.relative_to(folder))] = (status.st_mode, time, content)
    assert found
    return found


Member = tuple[tarfile.TarInfo, bytes]


def file(name: str, data: bytes = b"new") -> Member:
    info = tarfile.TarInfo(name)
    info.size = len(data)
    return info, data


def special(kind: bytes, name: str, target: str = "", mode: int = 0o755) -> Member:
    info = tarfile.TarInfo(name)
    info.type, info.linkname, info.mode = kind, target, mode
    return info, b""


def tar_of(*members: Member) -> bytes:
    tar = io.BytesIO()
    with tarfile.open(fileobj=tar, mode="w", format=tarfile.PAX_FORMAT) as archive:
        for info, data in members:
            archive.addfile(info, io.BytesIO(data))
    return tar.getvalue()


def contents_of(archive: str) -> list[tuple[str, bytes | str]]:
    """Each member's name, with its data or its link's target, as another reader finds them."""
    with tarfile.open(fileobj=io.BytesIO(output(f"lczcat {archive}"))) as tar:
        return [
            (
                info.name,
                data.read() if info.isfile() and (data := tar.extractfile(info)) else info.linkname,
            )
            for info in tar
        ]


def write_archive(*members: Member) -> None:
    """Writes x.tar, and x.tar.lcz with a member table."""
    Path("x.tar").write_bytes(tar_of(*members))
    output("lcz --from-archive -fo x.tar.lcz x.tar")
