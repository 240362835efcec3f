"""Every number of the word model that is not learnt. Costs and gains are in nats, and sizes in tenths of a syllable.

They were chosen together, on Japanese, Chinese, Korean and Thai text. None names a language.
"""

SAMPLE_ATOMS = 1_200_000
"""The model is fitted on so many atoms. Three times as many split text no better."""
PAPER_SAMPLE_ATOMS = 400_000
"""Under --paper, whose vectors owe nothing to the words."""
ROUNDS = 5
"""Of EM. Later rounds change little."""
DISCOUNT = 2
"""What each word's expected count gives up to the spelling model. One that is seen twice may be a coincidence."""

LONGEST = 10
"""Atoms in a word."""
SYLLABLE, LETTER_CLUSTER = 10, 4
"""The size of an atom: one of an alphabet, such as Thai, holds less than a kanji, a kana or a Hangul block."""
FREE_SIZE, LARGEST = 2 * SYLLABLE, 6 * SYLLABLE
SIZE_COST = 2.5
"""A word of s syllables costs this times (s - 1)(s - 2). Likelihood alone would make a word of any frequent phrase."""
MOST_SIZE_COST = 6.0
"""No size costs more. A long word then stays whole unless its parts are words elsewhere."""

CUT_GAINS = (0.0, -3.0, 4.0, 6.0)
"""For a cut within a script; within katakana, which spells a loan by its sound; where hiragana, which mostly spells
endings, gives way to another script; and beside digits or spaced letters."""
WORD_COST = 0.8
FREQUENT_RATE, FREQUENT_POWER = 1e-3, 0.3
"""Every word pays WORD_COST, and one with the rate p earns back log (1 + p / FREQUENT_RATE) ** FREQUENT_POWER. So
particles are cut off readily, and a rare noun is not cut into two rare syllables."""
LOOSE_INFORMATION, LOOSE_RATE, LOOSE_COST, MOST_LOOSENESS = 4.0, 1e-4, 1.0, 3.0
"""A word whose two parts have less mutual information than the first is a collocation. From a rate of about the
second it pays the third for each nat that it falls short, up to the fourth."""
PLACE_DOUBT = 2
"""A word's places between spaces are drawn toward those of all words, as by so many more occurrences."""
SPELLING_DOUBT = 100
"""The spelling tables are drawn toward the atoms' own frequencies, as by so many more words."""

FIRST_CUT_COSTS = {SYLLABLE: 5.5, LETTER_CLUSTER: 1.6}
"""In the first split, by the size of the atom before the cut. EM cuts words far more readily than it joins them."""

LEAST_NAME_COUNT, LONGEST_NAME = 5, 16
BOUND_SHARE = 0.4
"""A symbol belongs to a name that has this share of the occurrences of the letters beside it, or of the symbol."""
NO_OPENING = -1.5
"""A stop does not end a sentence if what follows has, on average, less mutual information with it than this."""
