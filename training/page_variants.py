"""Variants of real articles that show the models what the labelled pages have too little of.

A variant is made of its own page's markup and words, so it stays in the fold of that page's site.
"""

import html
import random
import re
from collections.abc import Sequence
from contextlib import suppress
from copy import copy

from selectolax.lexbor import LexborHTMLParser, LexborNode

from svodka.pages.page_model import LabelledPage
from svodka.pages.parsing.blocks import tidy
from svodka.pages.parsing.layout import lay_out
from svodka.pages.parsing.limits import parse

WEIGHT = 0.2
# Only a page like a news article is varied.
_FEWEST_PARAGRAPHS, _MOST_WORDS, _MOST_BLOCKS = 4, 1500, 500
_SENTENCE_END = re.compile(r"(?<=\w\w\w[.!?])\s+")
# Stands in the tree for markup that is put in afterwards, since it may not be well-formed alone.
_MARK = re.compile("\ue000(\\d+)\ue001")
_TITLE_SLOT, _TEXT_SLOT = "\ue002", "\ue003"
_LONGEST_POST = 30_000
_CLASSES = ["", "", "box", "block", "wrap", "row", "col", "inner", "module", "section", "xq"]


class Unsuitable(Exception):
    """The page lacks the markup that a change needs."""


class Draft:
    """An article that is being changed. `body` holds the blocks of its right text."""

    def __init__(self, page: LabelledPage, content: bytes, seed: str) -> None:
        layout, example = page.layout, page.body_example
        blocks = layout.blocks.texts
        body = [blocks[n] for n in (example.wanted & example.known).nonzero()[0]]
        teasers = ~example.wanted & (layout.words > 4) & (layout.blocks.linked > 0.7)
        others = [blocks[n] for n in teasers.nonzero()[0]]
        self.tree: LexborHTMLParser = parse(content)
        self.tree.strip_tags(["style", "svg"])
        self.site, self.headline, self.body = page.site, page.headline.text, body
        self.chance = random.Random(f"{seed} {self.headline}")
        self._inserted: list[str] = []
        wanted = {text for text in body if len(text.split()) > 12}
        found = [node for node in self.tree.tags("p") if tidy(node.text()) in wanted]
        parents = [node.parent.mem_id for node in found]
        commonest = max(parents, key=parents.count, default=None)
        # The paragraphs that share the body's main container.
        self.paragraphs = [node for node in found if node.parent.mem_id == commonest]
        if len(self.paragraphs) < _FEWEST_PARAGRAPHS:
            raise Unsuitable
        texts = [tidy(node.text()) for node in self.paragraphs]
        self.sentences = [part for text in texts for part in _SENTENCE_END.split(text)]
        # The words of other stories: those of the page's own teasers.
        self.elsewhere = copy(self)
        if len(others) >= 5 and self.chance.random() < 0.8:
            self.elsewhere.sentences = [f"{text.rstrip('.')}." for text in others]

    def post(self) -> tuple[LexborNode, LexborNode]:
        """The headline's element, and the one that holds both it and the body."""
        for heading in self.tree.css("h1, h2"):
            if tidy(heading.text()) == self.headline:
                above = {node.mem_id for node in _ancestors(heading)}
                for node in _ancestors(self.paragraphs[0]):
                    if node.mem_id in above:
                        return heading, node
        raise Unsuitable

    def finish(self) -> LabelledPage:
        markup = _MARK.sub(lambda mark: self._inserted[int(mark[1])], self.tree.html)
        text = "\n".join(self.body)
        return LabelledPage(lay_out(markup), bool(text), self.site, text, WEIGHT, is_variant=True)

    def insert_after(self, node: LexborNode, markup: str) -> None:
        node.insert_after(f"\ue000{len(self._inserted)}\ue001")
        self._inserted.append(markup)

    def words(self, fewest: int, most: int) -> str:
        """A new phrase of the article's words."""
        known = " ".join(self.chance.choices(self.sentences, k=4)).split()
        phrase = self.chance.choices(known, k=self.chance.randint(fewest, most))
        text = " ".join(word.strip('.,:;"«»“”') for word in phrase)
        return html.escape(text[:1].upper() + text[1:], quote=False)

    def prose(self, fewest: int, most: int) -> str:
        """New sentences with the usual punctuation: each has the halves of two real ones."""
        parts = []
        for _ in range(self.chance.randint(fewest, most)):
            first, second = (self.chance.choice(self.sentences).split() for _ in range(2))
            words = first[: len(first) // 2 + 1] + second[len(second) // 2 :]
            inner = words[1:-1]
            self.chance.shuffle(inner)
            parts += [words[0], *inner, words[-1]]
        return html.escape(" ".join(parts), quote=False)

    def box(self, markup: str) -> str:
        return f'<div class="{self.chance.choice(_CLASSES)}">{markup}</div>'

    def date(self) -> str:
        return f"{self.chance.randint(1, 28)}.0{self.chance.randint(1, 9)}.2020, 12:30"


def make_plain(draft: Draft) -> None:
    """Leave the article alone on its page, as on a hand-made site, with no class names."""
    _, post = draft.post()
    for node in [post, *_ancestors(post)]:
        for other in list(node.parent.iter()):
            if other.mem_id != node.mem_id:
                other.decompose()
    for node in draft.tree.css("meta, link, script"):
        node.decompose()
    if draft.chance.random() < 0.5:
        for node in draft.tree.css("[class]"):
            node.attrs["class"] = ""


def misstate_address(draft: Draft) -> None:
    """Give the front page as the canonical address, as some sites do on every page."""
    draft.tree.strip_tags(["link"])
    draft.insert_after(draft.tree.body.first_child, '<link rel="canonical" href="//a.example/">')


def split_body(draft: Draft) -> None:
    """Spread the body over copies of its containers, with other matter between them."""
    chance, paragraphs = draft.chance, draft.paragraphs
    around = _ancestors(paragraphs[0])[: chance.randint(1, 3)]
    around = around[: next((n for n, node in enumerate(around) if not _is_plain(node)), None)]
    closing = "".join(f"</{node.tag}>" for node in around)
    for paragraph in chance.sample(paragraphs[:-1], chance.randint(1, min(4, len(paragraphs) - 1))):
        extra = chance.choice(["", "", "", "", " continued", " second"])
        opening = "".join(_opening(node, extra) for node in reversed(around))
        between = chance.choice([_teasers, _teasers, _links, _picture, lambda _: ""])(draft)
        draft.insert_after(paragraph, closing + between + opening)


def add_insets(draft: Draft) -> None:
    """Put tables, lists and embedded posts between the paragraphs, and perhaps teasers too."""
    chance = draft.chance
    for paragraph in chance.sample(draft.paragraphs, chance.randint(1, 3)):
        markup = chance.choice([_table, _list, _post])(draft)
        for _ in range(chance.choice([0, 0, 1, 2])):
            markup = draft.box(markup)
        place = draft.body.index(tidy(paragraph.text())) + 1
        draft.body.insert(place, html.unescape(re.sub("<[^>]*>", " ", markup)))
        draft.insert_after(paragraph, markup)
    if chance.random() < 0.5:
        markup = chance.choice([_links, _teasers, _picture])(draft)
        draft.insert_after(chance.choice(draft.paragraphs), markup)
    # Rates and scores are tables too, but they stand outside the article.
    outside = [node for node in _ancestors(draft.paragraphs[0])[2:] if _is_plain(node)]
    if outside and chance.random() < 0.5:
        place = chance.choice([chance.choice(outside), draft.tree.body.first_child])
        draft.insert_after(place, draft.box(_table(draft.elsewhere)))


def shorten(draft: Draft, lasts: Sequence[int] = (0, 0, 1, 2)) -> None:
    """Cut the article to its first paragraphs, and perhaps put teasers or comments after it."""
    chance = draft.chance
    last = draft.paragraphs[chance.choice(lasts)]
    ending = draft.paragraphs[-1].mem_id
    del draft.body[draft.body.index(tidy(last.text())) + 1 :]
    while (node := last.next) is not None:
        is_over = node.mem_id == ending
        node.decompose()
        if is_over:
            break
    if chance.random() < 0.6:
        markup = chance.choice([_teasers, _teasers, _comments])(draft)
        around = [node for node in _ancestors(last)[:3] if _is_plain(node)]
        draft.insert_after(chance.choice(around or [last]), markup)


def part_lead(draft: Draft) -> None:
    """Set the first paragraph of a short article apart from the rest, above other matter."""
    chance, first = draft.chance, draft.paragraphs[0]
    shorten(draft, [2, 3])
    name, tag = chance.choice(["lead", "intro", "summary", "", ""]), chance.choice(["div", "p"])
    between = [chance.choice([_links, _picture, _links, _teasers])(draft) for _ in range(2)]
    lead = f'<{tag} class="{name}">{html.escape(tidy(first.text()))}</{tag}>'
    parent, opening = first.parent, _opening(first.parent)
    if not _is_plain(parent):
        raise Unsuitable
    draft.insert_after(first, f"</{parent.tag}>{draft.box(lead)}{''.join(between)}{opening}")
    first.decompose()


def list_posts(draft: Draft) -> None:
    """Turn the page into a blog's front page: many posts or their openings, each under a link."""
    chance, tree = draft.chance, draft.tree
    heading, post = draft.post()
    heading.inner_html = _TITLE_SLOT
    for paragraph in draft.paragraphs[1:]:
        paragraph.decompose()
    draft.paragraphs[0].replace_with(_TEXT_SLOT)
    template = post.html
    if len(template) > _LONGEST_POST or _TITLE_SLOT not in template or not _is_plain(post):
        raise Unsuitable
    if chance.random() < 0.7:
        template = re.sub(r"(</?)h1\b", r"\1h2", template)
    most, more = chance.choice([1, 2, 4, 7]), chance.choice(["", '<p><a href="/1">{}</a></p>'])
    more, name = more.format(draft.words(2, 2)), draft.words(1, 4)
    posts = [chance.choice(["", f"<h1>{name}</h1>"])]
    for number in range(chance.randint(3, 8)):
        author = chance.choice([draft, draft.elsewhere])
        text = "".join(f"<p>{author.prose(2, 3)}</p>" for _ in range(chance.randint(1, most)))
        title = f'<a href="/{number}">{author.words(4, 9)}</a>'
        posts.append(template.replace(_TITLE_SLOT, title).replace(_TEXT_SLOT, text + more))
    draft.insert_after(post, "".join(posts))
    post.decompose()
    for node in tree.css("meta, link, script, title"):
        node.decompose()
    tree.body.attrs["class"] = ""
    draft.insert_after(tree.body.first_child, f"<title>{name}</title>")
    draft.body = []


def _teasers(draft: Draft) -> str:
    chance, draft = draft.chance, draft.elsewhere
    title = chance.choice(["h2", "h3", "h4", "div", "p"])
    lead = chance.choice(["<p>{}</p>", "<p>{}</p>", "<div>{}</div>", ""])
    picture = chance.choice(["", '<a href="/1"><img src="1.jpg"></a>'])
    dated, wrapper = chance.random() < 0.4, draft.box("{}")
    cards = [
        f'{picture}<{title}><a href="/{number}">{draft.words(5, 11)}</a></{title}>'
        + dated * f"<div>{draft.date()}</div>"
        + lead.format(draft.prose(1, 3))
        for number in range(chance.randint(2, 8))
    ]
    return draft.box(f"<h3>{draft.words(2, 3)}</h3>{''.join(map(wrapper.format, cards))}")


def _comments(draft: Draft) -> str:
    wrapper = draft.box("{}")
    comments = [
        f"<div><b>{draft.words(1, 2)}</b> {draft.date()}</div><p>{draft.prose(1, 4)}</p>"
        for _ in range(draft.chance.randint(2, 10))
    ]
    return draft.box("".join(map(wrapper.format, comments)))


def _links(draft: Draft) -> str:
    count, draft = draft.chance.randint(2, 12), draft.elsewhere
    items = [f'<li><a href="/{number}">{draft.words(5, 11)}</a></li>' for number in range(count)]
    return draft.box(f"<h4>{draft.words(2, 3)}</h4><ul>{''.join(items)}</ul>")


def _picture(draft: Draft) -> str:
    return f'<figure><img src="1.jpg"><figcaption>{draft.prose(1, 1)}</figcaption></figure>'


def _table(draft: Draft) -> str:
    chance = draft.chance
    cells = [lambda: draft.words(1, 3), lambda: str(chance.randrange(2000))]
    columns = [cells[0], *chance.choices(cells, [1, 2], k=chance.randint(1, 5))]
    rows = ["".join(f"<th>{draft.words(1, 2)}</th>" for _ in columns)]
    rows += [
        "".join(f"<td>{cell()}</td>" for cell in columns) for _ in range(chance.randint(3, 20))
    ]
    return f"<table><tr>{'</tr><tr>'.join(rows)}</tr></table>"


def _list(draft: Draft) -> str:
    tag, most = draft.chance.choice(["ul", "ol"]), draft.chance.choice([4, 8, 20])
    items = [f"<li>{draft.words(2, most)}</li>" for _ in range(draft.chance.randint(3, 14))]
    return f"<{tag}>{''.join(items)}</{tag}>"


def _post(draft: Draft) -> str:
    text = f'{draft.prose(1, 2)} <a href="/p">pic.example.com/{draft.chance.randrange(10**6)}</a>'
    signature = f'— {draft.words(2, 2)} (@{draft.words(1, 1)}) <a href="/s">{draft.date()}</a>'
    return f'<blockquote class="twitter-tweet"><p>{text}</p>{signature}</blockquote>'


def _ancestors(node: LexborNode) -> list[LexborNode]:
    found = []
    while (node := node.parent).tag != "body":
        found.append(node)
    return found


def _is_plain(node: LexborNode) -> bool:
    return node.tag in ("div", "section", "article")


def _opening(node: LexborNode, extra_class: str = "") -> str:
    classes = html.escape((node.attrs.get("class") or "") + extra_class)
    return f'<{node.tag} class="{classes}">'


def variants(page: LabelledPage, content: bytes) -> list[LabelledPage]:
    """The page's variants; none unless it is like a news article and its reference is sound."""
    if not (example := page.body_example) or len(page.layout) > _MOST_BLOCKS:
        return []
    size, unknown = page.layout.words @ example.wanted, page.layout.words @ ~example.known
    if size > _MOST_WORDS or unknown > 0.2 * size:
        return []
    found = []
    for change in (split_body, add_insets, shorten, part_lead, list_posts):
        with suppress(Unsuitable):
            draft = Draft(page, content, change.__name__)
            if draft.chance.random() < 0.25:
                make_plain(draft)
            if draft.chance.random() < 0.1:
                misstate_address(draft)
            change(draft)
            found.append(draft.finish())
    return found
