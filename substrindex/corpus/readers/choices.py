"""The values of the reading options. A command's help shows them without loading any reader."""

FORMAT_NAMES = (
    *("text", "wikiextractor", "jsonl", "json", "csv", "tsv", "parquet", "xlsx", "docx"),
    *("html", "srt", "vtt", "twitter", "aozora", "mecab", "conllu"),
)
DOCUMENT_SPLITS = ("file", "line", "blank-line")
