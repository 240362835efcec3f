"""The page, in a headless browser."""

import re
from urllib.parse import quote

import pytest

from substrindex import verbs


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


def test_markup_in_a_corpus_is_shown_as_text(page, expect, serve, markup_index):
    url, line = serve("-i", markup_index.path).url, markup_index.concordance("has", 1)[0]
    script = line.after.split()[0]
    assert script.startswith("<script>")
    for address, selector, text in (
        ("", "h1", "<b>.h5"),
        (f"explore?q={quote(script)}", "h1 mark", script),
        ("explore?q=has", ".concordance td.after", script),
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
    "address",
    ["explore?q=" + "徳川家康" * 20, "explore?q=の", "terms", "seeds?seed=京都", "verbs", "proposals"],
    ids=range(6),
)
def test_nothing_spills_over_a_phone(page, served, address):
    page.set_viewport_size({"width": 360, "height": 700})
    page.goto(f"{served.url}#{address}")
    page.wait_for_selector("h1")
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_the_token_leaves_the_address_and_an_old_one_does_no_harm(page, expect, served):
    bare = served.url.partition("?")[0]
    page.goto(bare)
    expect(page.get_by_role("alert")).to_contain_text("Open the address")
    for address in (served.url, f"{bare}?token=old", bare):
        page.goto(f"{address}#terms")
        expect(page.locator("h1")).to_have_text("Terms")
        assert served.token not in page.url and not page.evaluate("document.cookie")


def test_copy_takes_every_term_of_the_filter_that_was_just_typed(page, expect, served, sample_index):
    page.goto(f"{served.url}#terms")
    expect(page.locator(".count")).to_have_text(f"100 of {len(sample_index.terms(None)):,} terms")
    page.get_by_label("Least length").fill("３")
    page.get_by_role("button", name="Copy terms").click(delay=150)
    expected = [term.string for term in sample_index.terms(None, min_length=3)]
    page.get_by_role("button", name=f"Copied {len(expected):,}").wait_for()
    page.get_by_role("link", name="seeds").click()
    page.get_by_label("New seeds").press("ControlOrMeta+v")
    expect(page.get_by_label("New seeds")).to_have_value("".join(f"{each}\n" for each in expected))
    assert len(expected) > 100


def test_a_filter_that_is_being_typed_goes_with_a_change_of_view(page, expect, served):
    page.goto(f"{served.url}#terms")
    page.wait_for_selector(".terms")
    page.get_by_label("Least count").fill("9")
    page.get_by_role("link", name="adjacent").click(delay=150)
    expect(page).to_have_url(re.compile("min_count=9&view=adjacent"))


def test_more_lines_come_after_the_old_and_stay_on_return(page, expect, served, sample_index, downloaded):
    page.goto(f"{served.url}#explore?q=の")
    lines, count = page.locator(".concordance tbody tr"), sample_index.count("の")
    expect(page.locator("section:has(.concordance) .count")).to_have_text(f"20 of {count:,} lines · an even sample")
    page.get_by_role("link", name="Read and sort all").click()
    expect(lines).to_have_count(50)
    old = lines.all_text_contents()
    page.get_by_role("button", name="Show more").click()
    expect(page.locator(".listing .count")).to_have_text(f"150 of {count:,} lines")
    longer = lines.all_text_contents()
    assert longer[:50] == old
    page.reload()
    expect(lines).to_have_count(150)
    assert lines.all_text_contents() == longer

    page.get_by_role("link", name="overview").click()
    left, distinct = page.get_by_label("Left contexts"), sample_index.sides("の").left.distinct
    left.get_by_role("button", name="Show more").click()
    expect(left.locator(".count")).to_have_text(f"18 of {distinct:,} contexts")
    assert downloaded(left.get_by_role("button", name="CSV")).read_bytes().count(b"\r\n") == distinct + 1


def test_a_table_goes_on_past_the_rows_of_one_request(page, expect, served):
    page.goto(f"{served.url}#explore?q=の&part=concordance&limit=2100")
    expect(page.locator(".listing .count")).to_contain_text("2,100 of")


def test_a_refused_value_leaves_the_controls_and_no_old_results(page, expect, served):
    page.goto(f"{served.url}#terms")
    page.wait_for_selector(".terms")
    page.get_by_label("Least length").fill("0")
    page.keyboard.press("Enter")
    for _ in range(2):
        expect(page.get_by_role("alert")).to_have_text("Least length is 0; give a whole number of 1 or more.")
        expect(page.locator(".terms")).to_have_count(0)
        page.reload()
    page.get_by_label("Least length").fill("2")
    page.keyboard.press("Enter")
    expect(page.locator(".terms")).to_be_visible()


def test_a_failed_lookup_shows_nothing_old_and_the_same_search_asks_again(page, expect, served):
    page.goto(f"{served.url}#explore?q=京都")
    page.wait_for_selector("h1 mark")
    page.route("**/api/lookup", lambda route: route.abort())
    page.get_by_role("combobox").fill("奈良")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("does not answer")
    expect(page.locator("h1")).to_have_count(0)
    page.unroute("**/api/lookup")
    page.keyboard.press("Enter")
    expect(page.locator("h1 mark")).to_have_text("奈良")
    expect(page.get_by_role("alert")).to_be_hidden()


def test_a_long_search_is_refused_or_answered_under_a_short_heading(page, expect, served):
    page.goto(served.url)
    page.get_by_role("combobox").focus()
    page.keyboard.insert_text("の" * 1001)
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_have_text("The search has 1,001 characters; give at most 1,000.")
    page.keyboard.press("Backspace")
    page.keyboard.press("Enter")
    expect(page.locator(".lead")).to_contain_text("of these 1,000 characters")
    assert page.locator("h1").bounding_box()["height"] < 130


def test_an_edited_text_goes_with_a_change_of_granularity(page, expect, served):
    page.goto(f"{served.url}#text?text=京都の寺")
    page.wait_for_selector(".coloured")
    page.get_by_role("textbox", name="Text").fill("奈良の大仏")
    page.get_by_role("link", name="8", exact=True).click()
    expect(page.locator(".coloured")).to_have_text("奈良の大仏")
    page.reload()
    expect(page.locator(".coloured")).to_have_text("奈良の大仏")


def test_the_pages_words_are_explained(page, expect, served):
    page.goto(f"{served.url}#explore?q=徳川家康")
    page.get_by_text("What these words mean").press("Enter")
    for word in ("stored", "group", "shortest"):
        expect(page.locator(f"dt:text-is('{word}') + dd")).to_be_visible()


def test_an_input_method_keeps_its_keys_and_its_text(page, expect, served, devtools):
    def compose(text):
        devtools.send("Input.imeSetComposition", {"text": text, "selectionStart": len(text), "selectionEnd": len(text)})

    def send(key):
        devtools.send("Input.dispatchKeyEvent", {"type": "rawKeyDown", "key": key, "windowsVirtualKeyCode": 229})

    page.goto(f"{served.url}#seeds?seed=京都")
    page.wait_for_selector(".proposals")
    page.get_by_label("New seeds").focus()
    compose("なら")
    send("Enter")
    with page.expect_response("**/api/expand*"):
        page.evaluate("dispatchEvent(new Event('redraw'))")
    page.wait_for_selector("main:not([aria-busy])")
    page.keyboard.insert_text("奈良")
    expect(page.get_by_label("New seeds")).to_have_value("奈良")
    page.keyboard.press("Enter")
    expect(page.locator(".decided a")).to_have_text(["京都", "奈良"])

    page.get_by_role("combobox").focus()
    compose("徳川")
    page.get_by_role("option").first.wait_for()
    send("ArrowDown")
    page.keyboard.insert_text("徳川")
    page.keyboard.press("Enter")
    expect(page.locator("h1 mark")).to_have_text("徳川")


def test_a_bare_noun_leads_to_its_grids_and_sentences_and_back_to_the_list(page, expect, served, verb_store):
    store = verbs.open(verb_store)
    total, answer = len(store.clusters("plsi")), store.query("計画が")
    page.goto(f"{served.url}#verbs?method=plsi&start=0")
    pager = page.locator(".tools .count").first
    expect(pager).to_have_text(f"Page 1 of {-(-total // 24)} · {total} clusters")
    page.get_by_role("combobox").fill("計画")
    page.keyboard.press("Enter")
    page.get_by_label("計画 as a noun").get_by_role("link", name="計画-が").click()
    expect(page.locator(".grid .asked")).to_have_text(["計画-が"] * len(answer.clusters))
    sentences = [sentence for cluster in answer.clusters for sentence in cluster.examples]
    assert sentences
    expect(page.locator(".examples li")).to_have_text(sentences)
    page.get_by_role("link", name="All clusters").click()
    expect(pager).to_contain_text(f"{total} clusters")
    expect(page).to_have_url(re.compile("method=plsi"))
