import html
import json
import os
import re
import shutil
import subprocess
from html.parser import HTMLParser
from pathlib import Path

import pytest
from corpus import corpus
from hypothesis import given
from hypothesis import strategies as st

from hansieve import Document, Entity, Mention, Result
from hansieve.formats.html import Mark, opening, section

ATTACK = '</script></span>"><img src=x onerror="window.broken=1"><script>window.broken=1</script>&amp;'
FLAGS = [
    *("--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"),
    *("--disable-background-networking", "--disable-component-update"),
]
# Acts as a reader would, and leaves what it saw in the page's title.
READER = """<script>
const all = (selector) => [...document.querySelectorAll(selector)];
const texts = (selector) => all(selector).map((element) => element.textContent);
const seen = { texts: texts(".text"), headings: texts("h2"), nested: texts(".mention .mention") };
seen.colours = all(".mention").map((element) => getComputedStyle(element).backgroundColor);
seen.underline = getComputedStyle(all(".text .extra")[0]).textDecorationStyle;
all(".mention")[2].dispatchEvent(new MouseEvent("mouseover", { bubbles: true }));
Object.assign(seen, { note: texts(".hansieve-note"), lit: texts(".text .lit") });
all("input[value=pronouns]")[0].click();
seen.muted = texts(".muted");
all("input[value=pronouns]")[1].click();
seen.restored = texts(".muted");
addEventListener("load", () => {
  document.title = JSON.stringify({ ...seen, broken: !!window.broken, images: all("img").length });
});
</script>"""


class Reading(HTMLParser):
    """The page's text, and for each entity the positions that it covers."""

    def __init__(self, page):
        super().__init__()
        self.text, self.covered, self._open, self._is_inside = "", set(), [], False
        self.feed(page)

    def handle_starttag(self, tag, attributes):
        if tag == "div":
            self._is_inside = ("class", "text") in attributes
        elif tag == "span" and self._is_inside:
            self._open.append(dict(attributes).get("data-entity"))

    def handle_endtag(self, tag):
        self._is_inside &= tag != "div"
        if tag == "span" and self._is_inside:
            self._open.pop()

    def handle_data(self, data):
        if self._is_inside:
            self.covered |= {(entity, len(self.text) + n) for entity in self._open for n in range(len(data))}
            self.text += data


@given(st.text("他<>&\"'; /a\n", min_size=10), st.sets(st.tuples(st.integers(0, 6), st.integers(1, 4))))
def test_any_text_and_any_spans_come_through(text, places):
    spans = [(start, start + length) for start, length in sorted(places)]
    entities = tuple(Entity(text, "", (Mention(*span, text[slice(*span)], "name"),), 1) for span in spans)
    page = Reading(section(Result(Document(text, text), entities)))
    assert page.text == text
    assert page.covered == {(str(n), at) for n, span in enumerate(spans, 1) for at in range(*span)}


@pytest.mark.parametrize("options", [("-o", "out.html"), ("--to", "html", "-j", "2", "-o", "out.html")])
def test_many_documents_make_one_page_that_needs_no_other_file(cli, write, options):
    assert cli("resolve", write("news.conll", corpus(400)), "-c", "paper", *options).status == 0
    page = Path("out.html").read_text("utf-8")
    assert page.startswith("<!DOCTYPE html>")
    assert (page.count("<!DOCTYPE"), page.count("<section")) == (1, 400)
    assert not re.search(r"src=|href=|url\(|@import|https?:", page)


def test_errors_are_marked_given_a_key(cli, write):
    key = write("key.conll", corpus(1).replace("(1)", "-"))
    page = cli("errors", key, write("out.conll", corpus(1).replace("(0)", "-")), "--to", "html").out
    assert (page.count('"mention extra"'), page.count('"mention missing"')) == (1, 2)


def test_a_result_shows_itself_in_a_notebook(paper):
    shown = paper("王磊说他累了。<b>")._repr_html_()
    assert Reading(shown).text == "王磊说他累了。<b>"
    assert "<html" not in shown


def seen_in_browser(content, tmp_path):
    """What a script in the page left in its title."""
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("needs Chromium on PATH (Debian: apt-get install chromium)")
    page = tmp_path / "page.html"
    page.write_text(content, "utf-8")
    as_root = ["--no-sandbox"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []
    command = [
        chromium,
        *FLAGS,
        *as_root,
        f"--user-data-dir={tmp_path / 'profile'}",
        "--dump-dom",
        page.as_uri(),
    ]
    shown = subprocess.run(command, capture_output=True, encoding="utf-8", check=True, timeout=120).stdout
    return json.loads(html.unescape(re.search("<title>(.*?)</title>", shown)[1]))


def test_in_a_browser_markup_stays_text_and_the_controls_work(tmp_path):
    text = f"王磊的狗跟着他，那条狗{ATTACK}"
    man = (
        Mention(0, 2, "王磊", "name"),
        Mention(6, 7, "他", "pronoun", False, (0, 2), "pronouns", ATTACK, 0.87),
    )
    dog = (
        Mention(0, 4, text[:4], "nominal"),
        Mention(8, len(text), text[8:], "nominal", False, (0, 4), ATTACK, "r", 1),
    )
    result = Result(Document(text, ATTACK), (Entity(ATTACK, ATTACK, man, 1), Entity("狗", "", dog, 1)))
    marks = [Mark((8, len(text)), "extra", (0, 4), ATTACK)]
    seen = seen_in_browser(opening() + section(result, marks) + section(result) + READER, tmp_path)

    assert (seen["texts"], seen["headings"]) == ([text] * 2, [ATTACK] * 2)
    assert (seen["broken"], seen["images"]) == (False, 0)
    assert seen["nested"] == ["王磊"] * 2
    dog_colour, man_colour = seen["colours"][:2]
    assert dog_colour != man_colour
    assert seen["colours"][2:4] == [man_colour, dog_colour]
    assert seen["underline"] == "wavy"
    assert seen["note"] == [f"1 {ATTACK}\n→ 王磊\npronouns.{ATTACK}, confidence 0.87"]
    assert seen["lit"] == ["王磊", "他"]
    assert (seen["muted"], seen["restored"]) == (["王磊", "他"] * 2, [])
