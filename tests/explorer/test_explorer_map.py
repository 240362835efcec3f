"""The map, by mouse, keys and touch."""

import re
from collections import Counter
from itertools import combinations
from urllib.parse import parse_qs

import numpy as np
import pytest

LABEL_BOXES = "links => links.map(link => link.getBoundingClientRect().toJSON())"


def state(page):
    return parse_qs(page.url.partition("#")[2].partition("?")[2])


def camera_after(page, move):
    """The map's x, y and zoom, once a move has reached the address."""
    before = page.url
    move()
    page.wait_for_url(lambda url: url != before)
    return [float(value) for value in state(page)["at"][0].split(",")]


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
def test_labels_do_not_overlap(page, served, sample_index, zoom):
    places = sample_index.cluster_map()
    distances = np.sort(np.linalg.norm(places[:, None] - places, axis=2))
    x, y = places[distances[:, 5].argmin()]  # The most crowded place. The middle may be empty.
    page.goto(f"{served.url}#explore?q=京都&at={x:.4f},{y:.4f},{zoom}")
    page.wait_for_selector(".labels a")
    boxes = page.locator(".labels a").evaluate_all(LABEL_BOXES)
    assert len(boxes) > 3
    for a, b in combinations(boxes, 2):
        assert a["right"] <= b["left"] or b["right"] <= a["left"] or a["bottom"] <= b["top"] or b["bottom"] <= a["top"]


def test_the_map_follows_mouse_and_touch(page, served, devtools):
    page.goto(served.url)
    page.locator(".labels a").first.hover()

    def drag():
        page.mouse.down()
        page.mouse.move(1290, 400)
        page.mouse.up()

    def pinch():
        for kind, reach in (("touchStart", 40), ("touchMove", 80)):
            fingers = [{"x": 800 + sign * reach, "y": 400, "id": sign + 1} for sign in (-1, 1)]
            devtools.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers})
        devtools.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})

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


def test_the_map_is_a_few_keys_from_the_search_box(page, expect, served):
    page.goto(f"{served.url}#explore?q=京都")
    page.wait_for_selector(".labels a")
    page.get_by_role("combobox").focus()
    for _ in range(page.locator("nav a, .map .tools :is(a, button):visible").count() + 1):
        page.keyboard.press("Tab")
    expect(page.locator(".surface")).to_be_focused()
    page.locator(".side a").last.focus()
    page.keyboard.press("m")
    expect(page.locator(".surface")).to_be_focused()


def test_a_double_click_zooms_and_opens_nothing(page, served, gestures):
    page.goto(served.url)
    page.wait_for_selector(".labels a")
    assert camera_after(page, page.locator(".labels a").first.dblclick)[2] == 2
    page.wait_for_timeout(400)
    assert "cluster" not in state(page)


def test_zooming_out_shows_all_and_a_search_brings_its_mark_into_sight(page, expect, served):
    page.goto(f"{served.url}#explore?at=0.8,0.3,2")
    page.wait_for_selector(".labels a")
    page.mouse.move(1250, 750)
    assert camera_after(page, lambda: page.mouse.wheel(0, 2000)) == [0.5, 0.5, 1]
    for string, corner in (("京都", 0), ("徳川家康", 1)):
        page.goto(f"{served.url}#explore?at={corner},{corner},1")
        page.get_by_role("combobox").fill(string)
        page.keyboard.press("Enter")
        expect(page.locator(".labels .marked")).to_have_text(string)
        expect(page.locator(".labels .marked")).to_be_in_viewport(ratio=0.5)


def test_another_view_shows_the_matching_cluster(page, expect, served, sample_index):
    cluster = sample_index.lookup("徳川家康").cluster
    strings = [member.string for member in sample_index.members(cluster, 20)]
    [(match, _)] = Counter(sample_index.cluster_ids(strings, view="adjacent").tolist()).most_common(1)
    page.goto(f"{served.url}#explore?cluster={cluster}")
    expect(page).to_have_title(re.compile(f"Cluster {cluster}: {re.escape(strings[0])}"))
    page.get_by_role("link", name="adjacent").click()
    expect(page.locator(".lead")).to_have_text(re.compile(f"cluster {match} of .* in adjacent"))
    assert state(page) == {"cluster": [str(match)], "view": ["adjacent"]}


def test_on_a_phone_the_map_keeps_its_place_and_lets_a_swipe_scroll(page, expect, served, devtools):
    page.set_viewport_size({"width": 360, "height": 700})
    page.goto(served.url)
    label = page.locator(".labels a").first
    label.wait_for()
    place = page.locator(".surface").bounding_box()
    label.tap()
    page.wait_for_selector(".members")
    expect(page.locator("h1")).to_be_in_viewport()
    assert page.locator(".surface").bounding_box() == place

    page.get_by_role("combobox").fill("京都")
    page.keyboard.press("Enter")
    page.wait_for_selector(".concordance")
    for kind, y in (("touchStart", 380), *(("touchMove", y) for y in range(360, 100, -40)), ("touchEnd", None)):
        devtools.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": 180, "y": y}] if y else []})
    page.wait_for_function("() => scrollY > 150")
    assert "at" not in state(page)
    page.locator(".concordance tr").last.scroll_into_view_if_needed()
    expect(page.get_by_role("link", name="adjacent")).to_be_in_viewport()
    page.get_by_role("button", name="Map", exact=True).click()
    expect(page.locator(".surface")).to_be_in_viewport()
