import json
from pathlib import Path

import pytest
from test_html import ATTACK, Reading, seen_in_browser

from hansieve import Document, Dropped, Entity, Mention, Quote, Result
from hansieve.formats.html import opening, section

STORY = "王磊回到家，坐了下来。他说：“我累了。”林晓雯笑了。"
READER = """<script>
const all = (selector) => [...document.querySelectorAll(selector)];
const one = (selector) => document.querySelector(selector);
const press = (key) =>
  document.activeElement.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
const listed = () => all(".entities b").filter((b) => b.checkVisibility()).map((b) => b.textContent);
const seen = { text: one(".text").textContent, listed: listed(), steps: [] };
seen.speaker = getComputedStyle(one(".speaker"), "::before").content.includes("onerror");
one("aside input").value = "小林";
one("aside input").dispatchEvent(new Event("input", { bubbles: true }));
seen.found = listed();
one(".mention").click();
for (const key of [null, ..."nnnp"]) {
  if (key) press(key);
  else one('[data-step="1"]').click();
  seen.steps.push([one("output").value.slice(0, 6), one(".hansieve-note")?.textContent]);
}
document.dispatchEvent(new Event("scroll"));  // as a step does, a frame later
seen.scrolled = one(".hansieve-note")?.textContent;
press("Escape");
seen.pinned = all(".pinned, .current").length;
addEventListener("load", () => (document.title = JSON.stringify({ ...seen, broken: !!window.broken })));
</script>"""
# A window that is in the background is told of no change of focus. A headless one is so at times.
UNFOCUSED = '<script>addEventListener("focusin", (event) => event.stopPropagation(), true)</script>'


@pytest.mark.parametrize("window", ["", UNFOCUSED], ids=["as it opens", "unfocused"])
def test_in_a_browser_entities_can_be_found_pinned_and_stepped_through(window, tmp_path):
    man = Entity(ATTACK, "PERSON", (Mention(0, 2, "王磊", "name"), Mention(11, 12, "他", "pronoun")), 1)
    woman = Entity("林晓雯", "PERSON", (Mention(20, 23, "林晓雯", "name"),), 1, ("小林",))
    gap = Dropped(6, ATTACK, (0, 2), "gaps", "subject", 0.8, 0.8, False, man)
    quote = Quote(14, 20, ATTACK, (11, 12), "林晓雯", "quotations", "tag", 0.9, man)
    page = section(Result(Document(STORY), (woman, man), (gap,), (quote,)))
    seen = seen_in_browser(opening() + page + window + READER, tmp_path)

    assert (seen["text"], seen["speaker"], seen["broken"]) == (STORY, True, False)
    assert (seen["listed"], seen["found"]) == ([f"2 {ATTACK}", "1 林晓雯"], ["1 林晓雯"])
    spoken = ["4 of 4", f"said by 2 {ATTACK} to 林晓雯\n→ 他\nquotations.tag, confidence 0.90"]
    assert seen["steps"] == [
        ["2 of 4", f"dropped subject: 2 {ATTACK}\n→ 王磊\ngaps.subject, confidence 0.80"],
        ["3 of 4", f"2 {ATTACK}"],
        spoken,
        ["1 of 4", f"2 {ATTACK}"],
        spoken,
    ]
    assert (seen["scrolled"], seen["pinned"]) == (spoken[1], 0)


def test_a_long_text_is_cut_into_blocks_and_a_mention_may_cross_one():
    text = "字" * 7000
    page = section(Result(Document(text), (Entity("字", "", (Mention(2990, 3010, "", "name"),), 1),)))
    assert (page.count("<p>"), Reading(page).text) == (3, text)
    assert Reading(page).covered == {("1", at) for at in range(2990, 3010)}


def test_a_saved_result_gives_the_page_that_resolving_does(cli, write):
    story = write("story.txt", STORY)
    assert cli("resolve", story, "-o", "story.jsonl").status == 0
    assert cli("convert", "story.jsonl", "-o", "story.html").status == 0
    page = Path("story.html").read_text("utf-8")
    assert page == cli("resolve", story, "--to", "html").out
    assert 'class="speaker" data-entity="1" data-ink="0" data-name="王磊"' in page


def test_labels_are_shown_as_they_are(cli, write, conll_file):
    key = [{"mentions": [[20, 23], [11, 12]], "names": ["林晓雯"], "dropped": [6], "quotes": [14]}]
    for labels in ({"key": key}, {"clusters": [key[0]["mentions"]]}):
        page = cli("convert", write("in.jsonl", json.dumps({"text": STORY, **labels})), "--to", "html").out
        assert page.count('data-name="林晓雯"') == 2 * ("key" in labels)
        assert Reading(page).covered == {("1", at) for at in (11, 20, 21, 22)}
    assert cli("convert", conll_file, "--to", "html").out.count("<section") == 3


def test_a_position_outside_the_text_is_refused(cli, write):
    record = json.loads(cli("resolve", write("story.txt", STORY)).out) | {"quotes": [{"start": 5, "end": 99}]}
    run = cli("convert", write("in.jsonl", json.dumps(record)), "-o", "out.html")
    assert (run.status, Path("out.html").exists()) == (1, False)
    assert "in.jsonl:1: [5, 99]" in run.err
