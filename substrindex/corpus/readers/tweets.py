"""The .js files of a Twitter archive, which are JSON after an assignment."""

import re
from collections.abc import Iterator

from substrindex.corpus.documents import Document
from substrindex.corpus.readers.json_records import read_json
from substrindex.corpus.readers.source import Source
from substrindex.corpus.readers.wikiextractor import unescaped

ASSIGNMENT = r"(?:window\.YTD|Grailbird\.data)\.[\w.]+ *="


def read_tweets(source: Source) -> Iterator[Document]:
    assignment = re.match(ASSIGNMENT, source.first_line)
    for tweet in read_json(source, assignment[0] if assignment else ""):
        yield tweet._replace(text=unescaped(tweet.text))
