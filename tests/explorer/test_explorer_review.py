"""Reviewing in the page: decisions by key and click, what keeps them, and their file."""

import csv
import os
import signal

import pytest

from substrindex import verbs

ROWS = "tr[data-review]"
ACCEPTED = "[aria-label=Accepted] a"


def marks(page, count):
    return page.locator(ROWS).evaluate_all("rows => rows.map(row => row.dataset.decision)")[:count]


def rows_of(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


@pytest.mark.parametrize(("address", "key"), [("terms", "string"), ("proposals", "verb")])
def test_decisions_by_key_and_click_last_download_and_load(page, expect, served, downloaded, address, key):
    page.goto(f"{served.url}#{address}")
    page.wait_for_selector(ROWS)
    press(page, "j", "y", "n", "y", "u")
    page.locator(f"{ROWS} .reject").nth(3).click()
    page.reload()
    expect(page.locator(".tally")).to_have_text("1 accepted · 2 rejected")
    assert marks(page, 4) == ["y", "n", "", "n"]
    shown = page.locator(f"{ROWS} .string").all_inner_texts()

    file = downloaded(page.get_by_role("button", name="Download decisions"))
    assert [(row[key], row["decision"]) for row in rows_of(file)] == [(shown[0], "y"), (shown[1], "n"), (shown[3], "n")]
    whole = rows_of(downloaded(page.get_by_role("button", name="Download CSV")))
    assert [row for row in whole if row["decision"]] == rows_of(file)
    expect(page.locator(".count")).to_contain_text(f"{len(whole):,}")

    page.once("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Clear").click()
    expect(page.locator(".tally")).to_have_text("0 accepted · 0 rejected")
    page.locator("[type=file]").set_input_files(file)
    expect(page.locator(".tally")).to_contain_text("1 accepted · 2 rejected")
    assert rows_of(downloaded(page.get_by_role("button", name="Download decisions"))) == rows_of(file)
    page.get_by_role("link", name="undecided").click()
    expect(page.locator("[data-decision=y], [data-decision=n]")).to_have_count(0)
    whole = rows_of(downloaded(page.get_by_role("button", name="Download CSV")))
    assert [row for row in whole if row["decision"]] == rows_of(file) == whole[-3:]


def test_decisions_steer_terms_as_in_the_library(page, expect, served, sample_index):
    page.goto(f"{served.url}#terms?show=undecided")
    page.wait_for_selector(ROWS)
    press(page, "j", "n", "n", "y")
    decisions = {term.string: place == 2 for place, term in enumerate(sample_index.terms(3))}
    steered = [term.string for term in sample_index.terms(300, decisions=decisions)]
    assert steered != [term.string for term in sample_index.terms(303)[3:]]
    page.get_by_role("button", name="Rank again").click()
    expect(page.locator(f"{ROWS} .string")).to_have_text(steered[:100])
    page.locator(".accept").first.click()
    page.get_by_role("button", name="Show more").click()
    expect(page.locator(f"{ROWS} .string")).to_have_text(steered)


def test_decisions_steer_verb_proposals_as_in_the_library(page, expect, served, verb_store, lexicon):
    store = verbs.open(verb_store)
    first = next(store.suggest(lexicon))
    steered = list(store.suggest(lexicon, decisions={(first.verb, " > ".join(first.class_path)): False}))[:50]
    page.goto(f"{served.url}#proposals")
    page.locator(".reject").first.click()
    page.get_by_role("link", name="steered").click()
    expect(page.locator(f"{ROWS} .figure")).to_have_text([f"{each.score:.2f}" for each in steered])
    expect(page.locator(f"{ROWS} .string")).to_have_text([each.verb for each in steered])


def test_a_pair_of_variants_is_decided_in_either_order(page, expect, served, sample_index, downloaded, tmp_path):
    first, second = served.ask("variants", limit=2)["variants"]
    (tmp_path / "marks.csv").write_text(f"string,variant,decision\n{first['variant']},{first['string']},n", "utf-8")
    page.set_viewport_size({"width": 360, "height": 700})
    page.goto(f"{served.url}#variants")
    page.locator("[type=file]").set_input_files(tmp_path / "marks.csv")
    expect(page.locator(ROWS).first).to_have_attribute("data-decision", "n")
    press(page, "j", "y")
    assert marks(page, 2) == ["n", "y"] and page.evaluate("document.documentElement.scrollWidth") <= 360

    file = downloaded(page.get_by_role("button", name="Download decisions"))
    assert rows_of(file)[1] == {name: str(value) for name, value in second.items()} | {"decision": "y"}
    steered = sample_index.variants(decisions=file)
    page.get_by_role("link", name="steered").click()
    expect(page.locator(f"{ROWS} a")).to_have_text([each for pair in steered for each in (pair.string, pair.variant)])
    page.get_by_role("link", name=steered[0].kind, exact=True).click()
    expect(page.locator(f"{ROWS} .kind").filter(has_not_text=steered[0].kind)).to_have_count(0)


def test_a_loaded_decision_finds_its_row_however_the_class_is_written(page, expect, served, tmp_path):
    row = served.ask("verb_proposals", limit=1)["proposals"][0]
    (tmp_path / "marks.csv").write_text(f"verb,class,decision\n{row['verb']},{'／'.join(row['class_path'])},×", "utf-8")
    page.goto(f"{served.url}#proposals")
    page.locator("[type=file]").set_input_files(tmp_path / "marks.csv")
    expect(page.locator(ROWS).first).to_have_attribute("data-decision", "n")


def test_a_bad_file_is_refused_and_changes_nothing(page, expect, served, tmp_path):
    page.goto(f"{served.url}#terms")
    page.locator(".accept").first.click()
    (tmp_path / "marks.csv").write_text("string,decision\n京都,y\n奈良,perhaps\n", "utf-8")
    page.locator("[type=file]").set_input_files(tmp_path / "marks.csv")
    expect(page.get_by_role("alert")).to_contain_text("marks.csv, line 3")
    expect(page.locator(".tally")).to_have_text("1 accepted · 0 rejected")


def test_two_tabs_add_to_the_same_decisions(page, expect, served):
    tabs = [page, page.context.new_page()]
    for tab in tabs:
        tab.goto(f"{served.url}#terms")
    for place, tab in enumerate(tabs):
        tab.bring_to_front()
        tab.locator(".accept").nth(place).click()
    for tab in tabs:
        expect(tab.locator("[data-decision=y]")).to_have_count(2)


def test_a_browser_that_keeps_nothing_says_so_and_still_downloads(page, expect, served, downloaded):
    page.add_init_script("Storage.prototype.setItem = () => { throw new DOMException('', 'QuotaExceededError') }")
    page.goto(f"{served.url}#terms")
    page.locator(".accept").first.click()
    expect(page.get_by_role("alert")).to_contain_text("cannot keep")
    assert len(rows_of(downloaded(page.get_by_role("button", name="Download decisions")))) == 1


def test_the_keys_work_on_a_korean_layout_and_not_when_held(page, served):
    page.goto(f"{served.url}#terms")
    page.locator(ROWS).first.focus()
    send = "init => document.activeElement.dispatchEvent(new KeyboardEvent('keydown', {...init, bubbles: true}))"
    page.evaluate(send, {"key": "ㅛ", "code": "KeyY"})
    page.evaluate(send, {"key": "y", "code": "KeyY", "repeat": True})
    assert marks(page, 2) == ["y", ""]


def test_a_seed_list_grows_by_accepting_and_rejecting(page, expect, served):
    page.goto(f"{served.url}#seeds")
    page.get_by_label("New seeds").fill("京都、奈良")
    page.keyboard.press("Enter")
    first = page.locator(ROWS).first
    accepted = first.locator("a").inner_text()
    first.locator(".accept").press("Enter")
    expect(page.locator(ACCEPTED)).to_have_text(["京都", "奈良", accepted])
    expect(first.locator(".accept")).to_be_focused()
    rejected = first.locator("a").inner_text()
    page.keyboard.press("n")
    expect(page.locator("[aria-label=Rejected] a")).to_have_text([rejected])
    assert not {"京都", "奈良", accepted, rejected} & set(page.locator(".proposals a").all_inner_texts())


def test_a_double_click_accepts_one_and_keeps_what_is_typed(page, expect, served, gestures):
    page.goto(f"{served.url}#terms")
    page.locator(".accept").first.dblclick()
    assert marks(page, 2) == ["y", ""]
    page.goto(f"{served.url}#seeds?seed=京都")
    page.get_by_label("New seeds").fill("奈")
    page.locator(".accept").first.click()
    expect(page.locator(ACCEPTED)).to_have_count(2)
    page.mouse.down(click_count=2)  # The next proposal is under the pointer by now.
    page.mouse.up(click_count=2)
    expect(page.locator(".tally")).to_have_text("2 accepted · 0 rejected")
    expect(page.get_by_label("New seeds")).to_have_value("奈")


@pytest.mark.parametrize(
    ("typed", "seeds"),
    [
        ("京都\u3000奈良 大阪，堺", ["京都", "奈良", "大阪", "堺"]),
        ("New York, 1,000円,서울 시청", ["New York", "1,000円", "서울 시청"]),
        ("京都\nParis, Texas\n\n京都\n", ["京都", "Paris, Texas"]),
    ],
    ids=range(3),
)
def test_seeds_split_as_typed_and_a_copied_list_pastes_back(page, expect, served, typed, seeds):
    page.goto(f"{served.url}#seeds")
    # Firefox's driver would type a line break as Enter.
    page.get_by_label("New seeds").evaluate("(box, text) => { box.value = text }", typed)
    page.get_by_role("button", name="Add").click()
    expect(page.locator(ACCEPTED)).to_have_text(seeds)
    page.get_by_role("button", name="Copy list").click()
    page.get_by_role("button", name="Copied").wait_for()
    page.get_by_role("button", name="New list").click()
    expect(page.locator(ACCEPTED)).to_have_count(0)
    page.get_by_label("New seeds").focus()
    press(page, "ControlOrMeta+v", "Enter")
    expect(page.locator(ACCEPTED)).to_have_text(seeds)


def test_a_list_outlasts_a_look_at_a_proposal_and_a_new_list(page, expect, served):
    page.goto(f"{served.url}#seeds?seed=京都&seed=奈良")
    proposal = page.locator(".proposals a").first.inner_text()
    page.locator(".proposals a").first.click()
    page.wait_for_selector("h1 mark")
    page.reload()
    page.get_by_role("link", name="Grow a list").click()
    expect(page.locator(ACCEPTED)).to_have_text(["京都", "奈良", proposal])
    page.get_by_role("button", name="New list").click()
    expect(page.locator(ACCEPTED)).to_have_count(0)
    page.get_by_role("button", name="京都 …").click()
    expect(page.locator(ACCEPTED)).to_have_count(3)


def test_decisions_outlast_the_server(page, expect, serve, sample_index, markup_index):
    def stop(server):
        server.process.kill()
        server.process.wait()

    first = serve("-i", sample_index.path)
    page.set_viewport_size({"width": 1300, "height": 400})
    page.goto(f"{first.url}#seeds?seed=京都")
    page.wait_for_selector(ROWS)
    stop(first)
    for place in (-1, -2):
        page.locator(".accept").nth(place).click()
    expect(page.get_by_role("alert")).to_contain_text("does not answer")
    expect(page.get_by_role("alert")).to_be_in_viewport()
    expect(page.locator(ACCEPTED)).to_have_count(3)

    second = serve("-i", sample_index.path, "--port", first.port)
    page.get_by_role("button", name="Try again").click()
    expect(page.get_by_role("alert")).to_contain_text("Open the address")
    page.context.new_page().goto(second.url)
    expect(page.get_by_role("alert")).to_be_hidden()
    expect(page.locator("[data-decision=y]")).to_have_count(0)
    expect(page.locator(ACCEPTED)).to_have_count(3)

    stop(second)
    serve("-i", markup_index.path, "--port", first.port, env=os.environ | {"SUBSTRINDEX_TOKEN": second.token})
    page.bring_to_front()
    page.get_by_role("link", name="adjacent").click()
    expect(page.locator(".tally")).to_have_text("0 accepted · 0 rejected")  # Another index has its own.


def test_a_hung_server_is_reported_until_it_answers(page, expect, served):
    page.add_init_script("const wait = setTimeout; window.setTimeout = (work, ms) => wait(work, ms / 10)")
    page.goto(f"{served.url}#seeds?seed=京都")
    page.wait_for_selector(ROWS)
    served.process.send_signal(signal.SIGSTOP)
    try:
        page.locator(".accept").first.click()
        expect(page.get_by_role("alert")).to_contain_text("taking long")
    finally:
        served.process.send_signal(signal.SIGCONT)
    expect(page.locator(ACCEPTED)).to_have_count(2)
    expect(page.get_by_role("alert")).to_be_hidden()


@pytest.mark.parametrize("unit", ["char", "word"])
def test_a_korean_index_is_reviewed_on_a_phone(page, expect, serve, korean_index, unit, gestures):
    page.set_viewport_size({"width": 360, "height": 700})
    page.goto(f"{serve('-i', korean_index(unit).path).url}#seeds")
    page.get_by_label("New seeds").fill("배송이 빨라요, 가격이")
    page.get_by_role("button", name="Add").tap()
    proposal = page.locator(".proposals a").first.inner_text()
    page.locator(".accept").first.tap()
    expect(page.locator(ACCEPTED)).to_have_text(["배송이 빨라요", "가격이", proposal])
    page.locator(ACCEPTED).first.tap()
    expect(page.locator(".concordance mark").first).to_have_text("배송이 빨라요")
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
