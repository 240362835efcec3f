"""Every number that is not learnt, in telling function words, nouns, phrases and terms. None names a language.

They were chosen together, on Japanese, Chinese, Korean, Thai and English text.
"""

WORD_OCCURRENCES, ALL_OCCURRENCES = 1024, 1 << 21
"""About so many occurrences of a word are read, and fewer where all words together would pass the second."""
GROUP_OCCURRENCES, FIRST_LOOK = 48, 8
"""So many occurrences of a group are read. The first few are enough to reject most fragments."""
NEAR = 200
"""A word is repeated if it stands in the same document no more than so many words earlier."""

TAIL_SHARE = 0.15
"""The rare words, which are mostly nouns in any language, are those that make up this share of the text."""
NOUN_SHARE = 0.55
"""The share of a vocabulary that is taken for nouns, when their contexts are learnt."""
VOTES = 300
"""A word has a vote for each occurrence up to so many, so that no frequent word speaks for a whole class."""
FOREIGN_SHARE, FOREIGN_CONTEXT = 0.2, -0.5
"""A way of writing that has less than this share of the words is foreign. Such a word beside it speaks against a noun."""
DOUBT, SYMBOL_DOUBT = 5, 100
"""A mean is drawn toward that of the corpus, as by so many more occurrences."""

OUTLIER = 3
"""No sign of a noun counts for more standard deviations."""
NOUN_ROUNDS, CONTEXT_WEIGHT, LESSER_WEIGHT = 2, 0.4, 1.0
"""Examples are picked so many times. Contexts have the second's share in nounness. Beside a word's own signs, its
spelling and its leaning weigh the third."""
SURE_NOUN = 0.4

FUNCTION_RATE, LEAST_FUNCTION_COUNT, PEAK_SHARE = 3e-4, 10, 0.6
"""A function word has this rate and count, is more frequent than this share of the words beside it, and is no noun."""
HIGH_PEAK, NEARLY_NOUN = 0.8, -0.2
"""Past this share its contexts may be ever more like a noun's, up to one standard deviation."""
FREE_SHARE = 0.1
"""A stem has a space, punctuation or a noun after it in less than this share of its occurrences."""
ENDING_SHARE = 0.5
"""An ending follows a stem in this share of its occurrences."""
TIED_SHARE = 0.85
"""A string that has one and the same word beside it this often is only a part of something."""

EDGE_SHARE = 0.25
"""A phrase begins and ends where words do, in at least this share of its occurrences."""
AFFIX_SHARE, ALONE_SHARE = 0.15, 0.2
"""A function word that opens or closes phrases as nouns do is an affix of a word that has it this often."""
SPACE_BOND, CLAUSE_BOND, NOUN_BOND = 2.0, 4.0, 3.0
"""The bond, in nats, that words need to be one phrase: more across a space, more around a word that is no noun, and
less by this times the nounness of the whole."""
IDIOM_SHARE = 0.35
FIXED_SHARE = 0.5
"""Content words that stand together in this share of the occurrences of each are a phrase, however frequent."""
WORDLESS_LENGTH = 16
"""A text whose words have on average so many symbols has no words: DNA, say."""

NOUN_WEIGHT, MOST_NOUNNESS = 2.0, 1.5
"""A term scores the log of its count, and this times its nounness, up to the second: past that it is surely a noun."""
SPELLING_WEIGHT, MOST_SPELLING = 2.0, 15.0
"""It gains this times the log of the nats in its spelling, up to the second: a short word has many uses."""
DIGIT_COST = 4.0
"""Dates and amounts stand where nouns do, and are no terms."""
LEAST_TERM_COUNT = 3
"""For a word with no group. One that is seen twice may be a coincidence."""
