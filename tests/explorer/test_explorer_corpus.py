"""Studying the corpus in the page: documents, patterns, concordances, collocations, filters and rates."""

from urllib.parse import quote

import pytest

import substrindex

LINES = ".concordance tbody tr"
UNITS = pytest.mark.parametrize("unit", ["char", "word"])


def search(page, typed):
    page.locator("#search").fill(typed)
    page.keyboard.press("Enter")


def fits(page):
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")


@pytest.fixture
def phone(page):
    page.set_viewport_size({"width": 360, "height": 700})


@UNITS
def test_a_line_opens_its_document_at_that_place(page, expect, serve, korean_index, unit, phone):
    index = korean_index(unit)
    url = serve("-i", index.path).url
    page.goto(f"{url}#explore?q=문서의 끝")
    page.locator(f"{LINES} mark").last.click()
    expect(page.locator(".reading mark")).to_have_text("문서의 끝")
    expect(page.locator(".reading mark")).to_be_in_viewport()
    expect(page.locator(".facts")).to_be_in_viewport()
    assert page.locator(".reading mark").evaluate("mark => mark.previousSibling.data").endswith("끝\n첫  ")
    text = index.document(0).text.replace("\r\n", "\n")
    for label in ("Show earlier text", "Show earlier text", "Show later text"):
        page.get_by_role("button", name=label).click()
        expect(page.locator("button[aria-disabled]")).to_have_count(0)
    assert page.locator(".reading").text_content() == text and fits(page)
    expect(page.get_by_role("button", name="Show")).to_have_count(0)

    line = index.concordance("배송이", 1)[0]
    page.goto(f"{url}#explore?q=배송이")
    page.locator(f"{LINES} a").first.press("Enter")
    expect(page.locator(".reading")).to_have_text(index.document(line.document).text)
    expect(page.locator(".facts dd").first).to_have_text(str(line.attributes["rating"]))
    page.get_by_role("link", name="Next document").click()
    expect(page.locator(".reading")).to_have_text(index.document(line.document + 1).text)
    assert page.locator("main img").count() == 0


@UNITS
def test_a_pattern_lists_its_fillers_and_lines(page, expect, serve, korean_index, unit, phone):
    index, pattern = korean_index(unit), "{배송이|가격이} *"
    hits = index.search(pattern)
    page.goto(serve("-i", index.path).url)
    search(page, pattern)
    expect(page.locator(".hits td.slot-filler")).to_have_text([filler for hit in hits for filler in hit.slots])
    expect(page.locator(".lead strong")).to_have_text(f"{hits.occurrences} matches")
    expect(page.locator(LINES)).to_have_count(20)
    assert fits(page)
    page.get_by_role("link", name="concordance").click()
    page.get_by_role("link", name="by right").click()
    expect(page.locator(f"{LINES} mark")).to_have_text(
        [each.string for each in index.matches(pattern, 50, sort="right")]
    )


def test_a_bad_pattern_says_where_and_can_be_taken_literally(page, expect, served):
    page.goto(served.url)
    search(page, "*寺{を")
    expect(page.get_by_role("alert")).to_contain_text("*寺▶{◀を, is never closed")
    page.get_by_role("link", name="Look up these characters").click()
    expect(page.locator(".lead strong")).to_have_text("0 occurrences")
    expect(page.get_by_role("link", name="Search it as a pattern")).to_be_visible()


def test_a_tilde_that_the_corpus_has_is_no_pattern(serve, tmp_path):
    served = serve("-i", substrindex.build(["좋아요~ㅋ 별 *개"] * 30, tmp_path / "a.h5").path)
    typed = {"좋아요~ㅋ": False, "~좋아요": True, "*개": True, "＊개": True, "별": False}
    assert {each: served.ask("syntax", q=each)["pattern"] for each in typed} == typed


def test_a_concordance_is_sorted_narrowed_and_entered_at_a_line(page, expect, served, sample_index):
    def befores(**options):
        lines = sample_index.concordance("の", 50, width=28, sort="left", **options)
        return [line.before.replace("\n", "↵") for line in lines]

    page.goto(f"{served.url}#explore?q=の&part=concordance")
    page.get_by_role("link", name="by left").press("Enter")
    expect(page.locator("td.before")).to_have_text(befores())
    expect(page.get_by_role("link", name="by left")).to_be_focused()
    page.get_by_label("From line").fill("1,001")
    page.keyboard.press("Enter")
    expect(page.locator("td.before")).to_have_text(befores(start=1000))
    expect(page.locator(".listing .count")).to_contain_text("1,001 to 1,050 of")
    page.get_by_label("Near").fill("江戸")
    page.keyboard.press("Enter")
    expect(page.locator("td.before")).to_have_text(befores(near="江戸"))
    page.get_by_label("From line").fill("x")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("whole number")
    expect(page.get_by_label("Near")).to_have_value("江戸")


def test_collocations_are_ranked_and_lead_to_their_lines(page, expect, served, sample_index, phone):
    found = sample_index.collocations("江戸", 30, side="right", sort="count", window=2)
    page.goto(f"{served.url}#explore?q=江戸")
    for name in ("collocations", "right", "count"):
        page.get_by_role("link", name=name, exact=True).click()
    page.get_by_label("Within words").fill("2")
    page.keyboard.press("Enter")
    expect(page.locator(".collocations td.string")).to_have_text([each.string for each in found])
    assert fits(page)
    page.get_by_role("link", name="Lines near").first.click()
    lines = sample_index.concordance("江戸", near=found[0].string)
    expect(page.locator(".listing .count")).to_contain_text(f"{lines.total} line")


def test_a_filter_holds_from_search_to_search_until_it_is_removed(page, expect, serve, shop_index, phone):
    page.goto(f"{serve('-i', shop_index.path).url}#explore?q=배송")
    page.get_by_label("Comparison").select_option(">=")
    page.get_by_label("Value").fill("４")
    page.keyboard.press("Enter")
    expect(page.locator(".filter .count")).to_contain_text(
        f"{len(list(shop_index.documents(where='rating>=4')))} of 401"
    )
    search(page, "아쉬워요")
    count = shop_index.count("아쉬워요", where="rating>=4")
    expect(page.locator(".lead strong")).to_have_text(f"{count} occurrences")
    expect(page.get_by_label("Left contexts").locator("td.figure")).to_have_text([str(count)])
    assert count < shop_index.count("아쉬워요") and fits(page)

    page.get_by_label("Value").fill("high")
    page.get_by_role("button", name="Filter").click()
    expect(page.get_by_role("alert")).to_contain_text("The filter 'rating >= high'")
    for condition in ("rating >= high", "rating >= ４"):
        page.get_by_role("link", name=f"Remove {condition}").click()
        expect(page.get_by_role("link", name=f"Remove {condition}")).to_have_count(0)
    expect(page.locator(".lead strong")).to_have_text(f"{shop_index.count('아쉬워요')} occurrences")


def test_rates_are_charted_and_each_leads_to_its_lines(page, expect, serve, shop_index, phone):
    url = f"{serve('-i', shop_index.path).url}#explore?q=아쉬워요&part=rates"
    page.goto(url)
    expect(page.locator(".plot a")).to_have_count(3)
    rates = [rate.per_million for rate in shop_index.rates("아쉬워요", "rating")[:3]]
    heights = [bar.bounding_box()["height"] for bar in page.locator(".plot i").all()]
    assert [height / heights[0] for height in heights] == pytest.approx([rate / rates[0] for rate in rates], abs=0.02)

    page.get_by_role("link", name="date by year").click()
    expect(page.locator(".plot span")).to_have_text(["2019", "2020", "2022"])
    first, second, third = (bar.bounding_box()["x"] for bar in page.locator(".plot a").all())
    assert third - second == pytest.approx(2 * (second - first), abs=1) and fits(page)

    for by, place in (("date:month", 0), ("shop", 0), ("shop", 1)):
        rate = shop_index.rates("아쉬워요", by)[place]
        page.goto(f"{url}&by={quote(by)}")
        page.locator(".rates td.string a", has_text=str(rate.value)).click()
        expect(page.locator(".lead strong")).to_have_text(f"{rate.count} occurrences")
    assert page.locator("main img").count() == 0


def test_a_model_opens_with_what_needs_the_text_left_out(page, expect, serve, run, sample_index, tmp_path):
    assert run("export", "-i", sample_index.path, "--to", "model", "-o", "model.h5").returncode == 0
    model, served = substrindex.open(tmp_path / "model.h5"), serve("-i", tmp_path / "model.h5")
    page.goto(served.url)
    expect(page.locator("nav a")).to_have_text(["explore", "seeds", "text"])
    search(page, "京都")
    expect(page.locator(".neighbors").first.locator("td.string")).to_have_text(
        [each.string for each in model.neighbors("京都")]
    )
    expect(page.locator(".labels .marked")).to_have_text("京都")
    page.locator("a.cluster").first.click()
    page.wait_for_selector(".members")
    page.get_by_role("link", name="Grow a list").click()
    page.wait_for_selector("tr[data-review]")
    expect(page.get_by_role("alert")).to_have_count(0)
    assert "model.h5 is a model" in served.ask("concordance", 400, q="京都")["error"]
