"""Every link between the pages leads to a file, and to a heading there if it names one."""

import re
from pathlib import Path

import pytest
from blocks import FENCED

ROOT = Path(__file__).resolve().parents[2]
PAGES = sorted(page for at in (".", "docs", "spec", "codec") for page in (ROOT / at).glob("*.md"))


def prose(page: Path) -> str:
    return FENCED.sub("", page.read_text(encoding="utf-8"))


def anchors(page: Path) -> set[str]:
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_somewhere(page: Path) -> None:
    broken = []
    for name, anchor in re.findall(r"\]\(([^():# ]*)(?:#([^()]*))?\)", prose(page)):
        target = page.parent / name if name else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            broken.append(f"{name}#{anchor}")
    assert broken == []
