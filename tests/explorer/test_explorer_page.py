"""The page, in headless Chromium."""

import re
from itertools import combinations
from urllib.parse import parse_qs, quote

import pytest

from substrindex import verbs

LABEL_BOXES = "links => links.map(link => link.getBoundingClientRect().toJSON())"


def state(page):
    return parse_qs(page.url.partition("#")[2].partition("?")[2])


def camera_after(page, move):
    """The map's x, y and zoom, once a move has reached the address."""
    before = page.url
    move()
    page.wait_for_url(lambda url: url != before)
    return [float(value) for value in state(page)["at"][0].split(",")]


def test_search_follow_a_neighbor_and_go_back(page, expect, served, sample_index):
    page.goto(served.url)
    page.get_by_role("combobox").fill("徳川家康")
    page.keyboard.press("Enter")
    expect(page.locator("h1 mark")).to_have_text("徳川家康")
    expect(page.locator(".lead strong")).to_have_text(f"{sample_index.count('徳川家康')} occurrences")
    expect(page.locator(".neighbors")).to_have_count(2)
    expect(page.locator(".concordance cite").first).to_have_text(sample_index.concordance("徳川家康")[0].title)
    expect(page.locator(".side a").first).to_have_text(sample_index.sides("徳川家康").left.symbols[0].string)
    expect(page.locator(".labels .marked")).to_have_text("徳川家康")

    neighbor = sample_index.neighbors("徳川家康")[0].string
    page.locator(".neighbors a").first.click()
    expect(page.locator("h1 mark")).to_have_text(neighbor)
    page.reload()
    expect(page.locator("h1 mark")).to_have_text(neighbor)
    page.go_back()
    expect(page.locator("h1 mark")).to_have_text("徳川家康")
    expect(page.get_by_role("combobox")).to_have_value("徳川家康")


def test_a_fragment_is_drawn_within_its_representative(page, expect, served, sample_index):
    page.goto(f"{served.url}#explore?q=夷大将")
    expect(page.locator("h1.extended")).to_have_text(sample_index.lookup("夷大将").representative)


def test_open_a_cluster_from_the_map(page, expect, served, sample_index):
    page.goto(f"{served.url}#explore?view=adjacent")
    label = page.locator(".labels a").first
    typical = label.locator("span").first.inner_text()
    label.click()
    page.wait_for_selector(".members")
    members = [each.string for each in sample_index.members(int(state(page)["cluster"][0]), 40, view="adjacent")]
    expect(page.locator(".members a")).to_have_text(members)
    assert typical in members[:5]


@pytest.mark.parametrize("zoom", [1, 2.5, 7])
def test_labels_do_not_overlap(page, served, zoom):
    page.goto(f"{served.url}#explore?q=京都&at=0.5,0.5,{zoom}")
    page.wait_for_selector(".labels a")
    boxes = page.locator(".labels a").evaluate_all(LABEL_BOXES)
    assert len(boxes) > 3
    for a, b in combinations(boxes, 2):
        assert a["right"] <= b["left"] or b["right"] <= a["left"] or a["bottom"] <= b["top"] or b["bottom"] <= a["top"]


def test_the_map_follows_mouse_and_touch(page, served):
    page.goto(served.url)
    page.locator(".labels a").first.hover()

    def drag():
        page.mouse.down()
        page.mouse.move(1290, 400)
        page.mouse.up()

    def pinch():
        session = page.context.new_cdp_session(page)
        for kind, reach in (("touchStart", 40), ("touchMove", 80)):
            fingers = [{"x": 800 + sign * reach, "y": 400, "id": sign + 1} for sign in (-1, 1)]
            session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers})
        session.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})

    assert camera_after(page, drag)[0] < 0.5
    assert "cluster" not in state(page)  # Dragging by a label does not follow it.
    zoom = camera_after(page, lambda: page.mouse.wheel(0, -300))[2]
    assert zoom > 1
    assert camera_after(page, pinch)[2] == pytest.approx(2 * zoom, rel=0.01)


def test_the_keyboard_alone_completes_searches_and_works_the_map(page, expect, served, sample_index):
    page.goto(served.url)
    page.wait_for_selector(".labels a")
    page.keyboard.press("/")
    page.keyboard.insert_text("徳川")
    completions = [string for string, _ in sample_index.completions("徳川")]
    expect(page.locator("[role=option] > :first-child")).to_have_text(completions)
    for key in ("ArrowDown", "ArrowDown", "Enter"):
        page.keyboard.press(key)
    expect(page.locator("h1 mark")).to_have_text(completions[1])

    page.get_by_role("button", name="Show the whole map").focus()
    page.keyboard.press("Tab")
    assert camera_after(page, lambda: page.keyboard.press("+"))[2] == 1.5
    assert camera_after(page, lambda: page.keyboard.press("ArrowRight"))[0] > 0.5
    aimed_at = re.match(r"Cluster (\d+)", page.locator(".caption").inner_text())[1]
    page.keyboard.press("Enter")
    expect(page.locator(".lead .cluster")).to_have_text(f"cluster {aimed_at}")


def test_markup_in_a_corpus_is_shown_as_text(page, expect, serve, markup_index):
    url, line = serve("-i", markup_index.path).url, markup_index.concordance("has", 1)[0]
    script = line.after.split()[0]
    assert script.startswith("<script>")
    for address, selector, text in (
        ("", "h1", "<b>.h5"),
        (f"explore?q={quote(script)}", "h1 mark", script),
        ("explore?q=has", ".concordance .after", script),
        ("explore?q=has", ".concordance cite", line.title),
        (f"text?text={quote(line.after)}", ".coloured", line.after),
        (f"seeds?seed={quote(line.title)}", ".decided a", line.title),
    ):
        page.goto(f"{url}#{address}")
        expect(page.locator(selector).first).to_contain_text(text)
        assert page.locator("main :is(script, img, b)").count() == 0
    assert page.evaluate("window.ran") is None


def test_terms_are_ranked_and_grow_on_request(page, expect, served, sample_index):
    page.goto(served.url)
    page.get_by_role("link", name="terms").click()
    expect(page.locator(".terms a.phrase")).to_have_text([term.string for term in sample_index.terms(100)])
    page.get_by_role("button", name="Show more").click()
    expect(page.locator(".terms tbody tr")).to_have_count(300)


def test_a_seed_list_grows_by_accepting_and_rejecting(page, expect, served):
    page.goto(f"{served.url}#seeds")
    page.get_by_label("New seeds").fill("京都、奈良")
    page.keyboard.press("Enter")
    first = page.locator(".proposals li").first
    accepted = first.locator("a").inner_text()
    first.locator(".seed").press("Enter")
    expect(page.locator("[aria-label=Accepted] a")).to_have_text(["京都", "奈良", accepted])
    expect(first.locator(".seed")).to_be_focused()
    rejected = first.locator("a").inner_text()
    first.locator(".unlike").click()
    expect(page.locator("[aria-label=Rejected] a")).to_have_text([rejected])
    assert not {"京都", "奈良", accepted, rejected} & set(page.locator(".proposals a").all_inner_texts())


def test_a_text_is_coloured_whole(page, expect, served, sample_index):
    text = "𠮷野と😀の ＡＢＣ。\n徳川家康は江戸に幕府を開いた。 "
    page.goto(f"{served.url}#text")
    page.get_by_role("textbox", name="Text").fill(text)
    page.keyboard.press("Control+Enter")
    expect(page.locator(".coloured a")).to_have_text([phrase.string for phrase in sample_index.annotate(text)])
    assert page.locator(".coloured").text_content() == text
    colours = page.locator("[data-cluster]").evaluate_all("all => all.map(a => getComputedStyle(a).backgroundColor)")
    assert len(set(colours)) > 2


def test_a_verb_store_alone_shows_grids(page, expect, serve, verb_store):
    store = verbs.open(verb_store)
    grid = store.grid(store.clusters(first=1)[0], nouns=10)
    page.goto(serve("--verbs", verb_store).url)
    expect(page.locator("nav a")).to_have_text(["verbs"])
    cells = [str(count or "") for row in grid.counts for count in row]
    expect(page.locator(".grid").first.locator("tbody td")).to_have_text(cells)
    page.locator(".grid tbody a").first.click()
    expect(page.locator("h1")).to_have_text(grid.verbs[0])


def test_a_bad_address_shows_its_error_and_the_page_goes_on(page, expect, served):
    page.goto(f"{served.url}#explore?cluster=many")
    expect(page.get_by_role("alert")).to_contain_text("give a whole number")
    page.get_by_role("combobox").fill("☃")
    page.keyboard.press("Enter")
    expect(page.locator(".lead")).to_contain_text("unknown")
    expect(page.get_by_role("alert")).to_be_hidden()


@pytest.mark.parametrize(
    "address", ["explore?q=" + "徳川家康" * 20, "explore?q=の", "terms", "seeds?seed=京都", "verbs"], ids=range(5)
)
def test_nothing_spills_over_a_phone(page, served, address):
    page.set_viewport_size({"width": 360, "height": 700})
    page.goto(f"{served.url}#{address}")
    page.wait_for_selector("h1")
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
