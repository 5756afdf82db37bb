"""The manual's links lead somewhere, and it leaves out no page, command or option."""

import re

import click
import pytest
from manual import CODE, PAGES, ROOT, text_of

from svodka.cli import app


def links(page):
    """The file and the anchor of each link within the repository."""
    found = re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", CODE.sub("", text_of(page)))
    return [(((ROOT / page).parent / to).resolve() if to else ROOT / page, at) for to, at in found]


def anchors(path):
    headings = re.findall(r"^#+ (.*)", CODE.sub("", text_of(path)), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


def commands(group):
    for command in group.commands.values():
        yield command
        if isinstance(command, click.Group):
            yield from commands(command)


@pytest.mark.parametrize("page", [*PAGES, "CHANGELOG.md", "training/labels/README.md"])
def test_links_lead_to_files_and_headings(page):
    broken = [
        (path, anchor)
        for path, anchor in links(page)
        if not path.exists() or (anchor and anchor not in anchors(path))
    ]
    assert broken == []


def test_every_page_and_picture_is_linked_from_another_page():
    linked = {path for page in PAGES for path, _ in links(page) if path != ROOT / page}
    assert {path.resolve() for path in ROOT.glob("docs/**/*.*")} - linked == set()


def test_the_pages_that_the_code_names_exist():
    named = {
        page
        for folder in ("src", "benchmarks", "training", "examples")
        for path in (ROOT / folder).rglob("*")
        if path.suffix in (".py", ".toml", ".js", ".sql")
        for page in re.findall(r"docs/[\w/-]+\.md", text_of(path))
    }
    assert named <= set(PAGES)


def test_the_manual_names_every_command_and_option():
    words = set(re.findall(r"[\w-]+", "".join(map(text_of, PAGES))))
    missing = [
        names
        for command in commands(app)
        for names in (
            [command.name],
            *(p.opts + p.secondary_opts for p in command.params if isinstance(p, click.Option)),
        )
        if words.isdisjoint(names)
    ]
    assert missing == []
