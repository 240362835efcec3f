"""The manual's examples run, its links lead somewhere, and its generated page is current."""

import re
import runpy
import shlex
import shutil
from pathlib import Path

import pytest

import substrindex

ROOT = Path(__file__).parent.parent
PAGES = sorted([*ROOT.glob("README*.md"), *ROOT.glob("docs/*.md")])


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", (ROOT / page).read_text(encoding="utf-8"), re.S | re.M)


@pytest.fixture
def beside_the_sample(sample_index, tmp_path, monkeypatch):
    shutil.copy(sample_index.path, tmp_path / "substrindex.h5")
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("page", ["README.md", "README.ja.md", "docs/library.md", "docs/format.md"])
def test_python_examples_run(page, beside_the_sample, capsys):
    exec("\n".join(blocks(page, "python")), {})
    assert capsys.readouterr().out


def commands_run(run, page, skipping=()):
    """Runs the page's commands that need no shell, and returns how many."""
    lines = [line for block in blocks(page, "sh") for line in block.splitlines() if line.startswith("substrindex")]
    lines = [line for line in lines if not any(word in line for word in skipping)]
    for line in lines:
        result = run(*shlex.split(line)[1:])
        assert result.returncode == 0, (line, result.stderr)
    return len(lines)


def test_the_examples_of_adding_run(run, beside_the_sample):
    Path("substrindex.h5").rename("wiki.h5")
    Path("news.jsonl").write_text('{"text": "架空丸が港を出た。"}\n', encoding="utf-8")
    assert commands_run(run, "docs/adding.md") == 1
    exec("\n".join(blocks("docs/adding.md", "python")), {"substrindex": substrindex})
    assert substrindex.open("wiki.h5").counts(["架空丸", "Another."]).tolist() == [1, 1]


def test_the_commands_that_feed_a_model_run(run, beside_the_sample):
    Path("news.txt").write_text("家康は幕府を開いた。\n", encoding="utf-8")
    Path("counts.tsv").write_text("家康\t3\n幕府\t2\n", encoding="utf-8")
    assert commands_run(run, "docs/classes.md", skipping=["words.h5"]) == 6
    assert "家康" in Path("classes.srilm").read_text(encoding="utf-8")


def test_the_example_of_verbs_runs(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    table = substrindex.verbs.sample_path()
    shutil.copy(table.with_name("lexicon.tsv"), tmp_path)
    (example,) = blocks("docs/verbs.md", "python")
    exec(example.replace('verbs.extract("parsed.knp")', "table"), {"table": table})
    assert capsys.readouterr().out


def test_the_guides_commands_run(run, beside_the_sample):
    lines = [line for block in blocks("docs/guide.md", "sh") for line in block.splitlines() if " build " not in line]
    assert len(lines) > 5
    for line in lines:
        result = run(*shlex.split(line)[1:])
        assert (result.returncode, result.stderr, bool(result.stdout)) == (0, "", True), line


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_pages_and_headings(page):
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", linked.read_text(encoding="utf-8"), re.M)
            assert anchor in [re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings]


def test_the_command_reference_is_current():
    generated = runpy.run_path(str(ROOT / "docs/generate_cli.py"))["reference"]()
    assert generated.split() == (ROOT / "docs/cli.md").read_text(encoding="utf-8").split(), "run docs/generate_cli.py"
