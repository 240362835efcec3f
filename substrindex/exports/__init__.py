"""Classes and vectors in the files that other tools read."""

from substrindex.exports.escapes import escape, unescape
from substrindex.exports.formats import FORMATS
from substrindex.exports.listing import Exported
from substrindex.exports.pipeline import export

__all__ = ["FORMATS", "Exported", "escape", "export", "unescape"]
