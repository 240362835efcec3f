"""How far the triples of two parses of the same sentences agree, and which differ.

python -m benchmarks verbs_agreement SENTENCES.conllu SENTENCES.cabocha [--list]
"""

import argparse
from collections import Counter

from substrindex import verbs


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("files", nargs=2)
    parser.add_argument("--list", action="store_true", help="print each triple that only one file gives")
    arguments = parser.parse_args()
    tables = [{triple[:3]: triple for triple in verbs.extract(path)} for path in arguments.files]
    shared = tables[0].keys() & tables[1].keys()
    print(f"{len(shared)} triples in both, {len(shared) / len(tables[0].keys() | tables[1].keys()):.1%} of all")
    for path, ours, theirs in zip(arguments.files, tables, reversed(tables), strict=True):
        only = [triple for key, triple in ours.items() if key not in shared]
        arguments_of_theirs = {key[1:] for key in theirs.keys() - shared}
        causes = Counter("another verb" if each[1:3] in arguments_of_theirs else "no such triple" for each in only)
        print(f"{path}: {len(ours)} triples, {len(shared) / len(ours):.1%} shared; the other file has {dict(causes)}")
        for triple in only if arguments.list else ():
            print(" ", *triple[:3], triple.examples[0])


if __name__ == "__main__":
    main()
