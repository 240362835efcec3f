"""docs/dictionaries.md, from raw reviews to a dictionary that MeCab uses."""

import csv
import random
import re
import shlex
import subprocess
import sys
from pathlib import Path

from substrindex.query.dictionaries.tokenizers import open_tokenizer

PAGE = (Path(__file__).parents[2] / "docs/dictionaries.md").read_text(encoding="utf-8")
PYTHON = shlex.quote(sys.executable)
COMMANDS = f"""set -e
python() {{ {PYTHON} "$@"; }}
substrindex() {{ python -m substrindex_cli "$@"; }}
fugashi-build-dict() {{ python -c 'from fugashi.cli import build_dict; build_dict()' "$@"; }}
"""
# Model-written: each thing, in its spellings, with what people say of it.
SUBJECTS = {
    "コスパ": ("{}が良いと思います", "この値段なら{}は最高です", "{}を考えると満足です"),
    "スマホ": ("{}の充電に使っています", "古い{}でも動きました", "{}を持ち歩くのに便利です"),
    "タブレット": ("{}の画面が見やすいです", "子供の{}に付けました", "{}を立てて使えます"),
    "プリンター プリンター プリンタ": ("{}のインクがすぐ切れます", "年賀状を{}で印刷しました", "{}に紙が詰まりました"),
    "おすすめ おすすめ オススメ": ("友人にも{}です", "初めての方に{}の一台です", "店員の{}で選びました"),
    "配送": ("{}が早くて助かりました", "翌日の{}に驚きました", "{}の箱がつぶれていました"),
    "可能性": ("壊れる{}があります", "また買う{}は高いです", "初期不良の{}を疑いました"),
}


def write_reviews(path):
    chance = random.Random(0)
    with path.open("w", encoding="utf-8", newline="") as file:
        file.write("text\n")
        for _ in range(400):
            subjects = chance.sample(sorted(SUBJECTS), 2)
            said = (chance.choice(SUBJECTS[each]).format(chance.choice(each.split())) for each in subjects)
            file.write("。".join(said) + "。\n")


def mark(path, accepted):
    with path.open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    for row in rows:
        row["decision"] = "○" if (row["string"], row.get("variant")) in accepted else "×"
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file).writerows([rows[0], *(row.values() for row in rows)])


def test_the_guide_ends_in_a_working_dictionary_and_synonyms(tmp_path, monkeypatch, capsys):
    def shell(block):
        result = subprocess.run(["bash", "-c", COMMANDS + block], capture_output=True, encoding="utf-8", check=False)
        assert result.returncode == 0, result.stderr

    monkeypatch.chdir(tmp_path)
    write_reviews(tmp_path / "reviews.csv")
    first, *later = re.findall(r"^```sh\n(.*?)^```", PAGE, re.S | re.M)
    shell(first)
    mark(tmp_path / "terms.csv", {("コスパ", None), ("スマホ", None)})
    mark(tmp_path / "pairs.csv", {("プリンター", "プリンタ"), ("おすすめ", "オススメ")})
    shell("".join(later))
    mecab = open_tokenizer("mecab", "user.dic")
    assert [token[:3] for token in mecab.tokens("スマホのコスパ")] == [(0, 3, True), (3, 4, True), (4, 7, True)]
    assert len(Path("user.csv").read_text(encoding="utf-8").splitlines()) == 2
    synonyms = Path("synonyms.txt").read_text(encoding="utf-8").splitlines()
    assert sorted(synonyms) == ["おすすめ, オススメ", "プリンター, プリンタ"]
    exec(re.findall(r"^```python\n(.*?)^```", PAGE, re.S | re.M)[0], {})
    assert "コスパ,コスパ,コスパ,名詞" in capsys.readouterr().out
