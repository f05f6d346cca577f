"""Finds the fenced blocks of a page. CONTRIBUTING.md says what the words after a fence mean."""

import re
from dataclasses import dataclass, replace

FENCED = re.compile(r"^```(?P<words>.*)\n(?P<code>(?:.*\n)*?)```$", re.MULTILINE)


@dataclass(frozen=True)
class Block:
    line: int
    language: str
    code: str
    needs: tuple[str, ...]
    status: int
    file: str | None
    output: str | None = None


def blocks_of(page: str) -> list[Block]:
    """All but the untested ones. A block of text is the output of the block before it."""
    blocks: list[Block] = []
    may_have_output = False
    for match in FENCED.finditer(page):
        line = page.count("\n", 0, match.start()) + 1
        language, *words = match["words"].split() or [""]
        settings = dict(word.split("=", 1) for word in words if "=" in word)
        needs = tuple(word for word in words if "=" not in word)
        status, file = int(settings.pop("status", 0)), settings.pop("file", None)
        if settings:
            raise ValueError(f"line {line}: unknown settings {list(settings)}")
        if "untested" in needs:
            may_have_output = False
        elif language == "text" and may_have_output:
            blocks[-1] = replace(blocks[-1], output=match["code"])
            may_have_output = False
        elif language in ("sh", "python") or file:
            blocks.append(Block(line, language, match["code"], needs, status, file))
            may_have_output = not file
        else:
            raise ValueError(f"line {line}: this block cannot be run, and is not marked untested")
    return blocks
