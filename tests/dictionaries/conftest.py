import subprocess
import sys
from pathlib import Path

import pytest


def python(code, *arguments):
    """In a process of its own, since MeCab's compiler exits on an error."""
    result = subprocess.run([sys.executable, "-c", code, *map(str, arguments)], capture_output=True, check=False)
    assert result.returncode == 0, result.stderr.decode()


@pytest.fixture
def compiled(tmp_path):
    """Compiles a user dictionary's source with the tokenizer's own tool, and gives the path to load."""

    def compile_(to, text, folder=None):
        (source := tmp_path / f"{to}.txt").write_bytes(text.encode())
        out = source.with_suffix(".dic")
        if to == "mecab":
            folder = folder or pytest.importorskip("unidic_lite").DICDIR
            python("from fugashi.cli import build_dict; build_dict()", "-d", folder, "-u", out, source)
        elif to == "sudachi":
            system = Path(pytest.importorskip("sudachidict_core").__file__).parent / "resources/system.dic"
            python("from sudachipy.command_line import main; main()", "ubuild", "-s", system, "-o", out, source)
        return str(source if to == "jieba" else out)

    return compile_
