"""A page that is wrong fails."""

from pathlib import Path

import pytest
from blocks import blocks_of
from session import Session


def read(folder: Path, *fenced: str) -> None:
    session = Session(folder)
    try:
        for block in blocks_of("".join(f"```{text}\n```\n\n" for text in fenced)):
            session.run(block)
    finally:
        session.close()


def test_names_last_from_block_to_block(tmp_path: Path) -> None:
    read(
        tmp_path,
        "sh\na=1",
        "python\nb = 2",
        "sh\necho $a",
        "text\n1",
        "python\nprint(b)",
        "text\n2",
    )


@pytest.mark.parametrize(
    ("fenced", "error", "message"),
    [
        (["sh\nfalse | cat\ntrue"], AssertionError, "exit status 1"),
        (["sh status=1\ntrue"], AssertionError, "exit status 0"),
        (["sh\necho 12", "text\n1"], AssertionError, "the page says"),
        (["python\nprint(1, 3)", "text\n... 2"], AssertionError, "the page says"),
        (["python\n1 / 0"], ZeroDivisionError, "division"),
        (["bash\ntrue"], ValueError, "cannot be run"),
        (["sh untested\ntrue", "text\n1"], ValueError, "cannot be run"),
    ],
)
def test_a_wrong_block_fails(
    tmp_path: Path, fenced: list[str], error: type[Exception], message: str
) -> None:
    with pytest.raises(error, match=message):
        read(tmp_path, *fenced)
