"""A user's word lists reach the build, whatever form they are given in."""

import pytest

import substrindex
from substrindex.api import _as_words


def test_paths_and_strings_give_each_word_once(tmp_path):
    path = tmp_path / "words.txt"
    path.write_text("東京\n京都\n", encoding="utf-8")
    assert _as_words(path, None) == _as_words(str(path), None) == ("東京", "京都")
    assert _as_words([" 奈良 ", path, "", "東京"], None) == ("奈良", "東京", "京都")
    assert _as_words({"b", "a"}, None) == ("a", "b")
    for wrong in (3, b"ab", ["a", None]):
        with pytest.raises(substrindex.OptionError, match="words"):
            _as_words(wrong, None)


def test_the_command_says_how_many_were_read_and_found(run, tmp_path):
    (tmp_path / "corpus.txt").write_text("東京へ行く。京都へ行く。\n" * 5, encoding="utf-8")
    (tmp_path / "words.txt").write_text("東京\n大阪\nへ行く\n", encoding="utf-8")
    assert "read 3 words, such as '東京'; 2 in the corpus" in run("build", "corpus.txt", "--words", "words.txt").stderr
    assert "東京" not in run("info", "--json").stdout
