"""Every number that is not learnt, in telling nouns, function words, phrases and terms. None names a language.

They were chosen together, on Japanese, Chinese, Korean, Thai and English text. Nounness, and what contexts say of it,
is in standard deviations over the vocabulary. Bonds are in nats.
"""

WORD_OCCURRENCES, ALL_OCCURRENCES = 1024, 1 << 21
"""About so many occurrences of a word are read, and fewer where all words together would pass the second."""
GROUP_OCCURRENCES, FIRST_LOOK = 48, 8
"""So many occurrences of a group are read. The first few are enough to reject most fragments."""
NEAR = 200
"""A word is repeated if it stands in the same document no more than so many words earlier."""
DOUBT, SYMBOL_DOUBT = 5, 100
"""What is seen of a word, or of a symbol, is drawn toward the corpus's mean as by so many more occurrences."""

TAIL_SHARE = 0.15
"""The rare words, which are mostly nouns in any language, are those that make up this share of the text."""
NOUN_SHARE = 0.55
"""The share of a vocabulary that is taken for nouns, when their contexts are learnt."""
VOTES = 300
"""A word has a vote for each occurrence up to so many, so that no frequent word speaks for a whole class."""
FOREIGN_SHARE, FOREIGN_CONTEXT = 0.2, -0.5
"""A way of writing with less than this share of the words is foreign, and such a neighbor speaks against a noun."""
OUTLIER = 3
"""No sign of a noun counts for more."""
NOUN_ROUNDS = 2
"""Of picking examples and learning from them. More drift toward names alone."""
CONTEXT_WEIGHT = 0.4
"""The share of contexts in nounness."""
NO_NOUN, NEARLY_NOUN, SURE_NOUN = -0.6, -0.3, 0.4
"""Below the first a word makes no compound, and from the second it may be a noun. Few past the third are not."""

FUNCTION_RATE, LEAST_FUNCTION_COUNT, PEAK_SHARE = 3e-4, 10, 0.6
"""A peak has this rate and count, and is more frequent than this share of the words beside it."""
COMPARED_WORDS, PEERS, PEER_LIKENESS = 400, 3, 0.85
"""No peak has, among so many frequent words, so many whose contexts overlap its own this much."""
HIGH_PEAK = 0.8
"""A peak is a function word unless its contexts are nearly a noun's. Past this share they must be ever more so."""
FREE_SHARE = 0.1
"""A stem has a space, punctuation, a noun or a noun's particle after it in less than this share of its occurrences."""
LEAST_STEM_COUNT = 3
"""A word too rare to measure that share is a stem only if it is seen so often, and is not nearly a noun."""
ENDING_SHARE = 0.5
"""An ending follows a stem in this share of its occurrences."""
TIED_SHARE = 0.85
"""A string that has one and the same word beside it this often is only a part of something."""
PARTICLE_RATE = 0.008
"""A word may be taken for a noun and a particle only if that has this rate. Rarer ones also spell words."""
LEAST_OWN_SHARE = 0.03
"""A word with less than this share of its string's occurrences is a slip of the word model."""
HALF_DOUBT = 14
"""Each so many occurrences of a word halve the doubt that comes of its string standing inside other words."""

EDGE_SHARE = 0.25
"""A phrase is sought where words end in this share of its occurrences. It is whole from twice that."""
ALONE_SHARE = 0.2
"""A phrase has a function word, a space or punctuation on each side this often. Less, and it is half a compound."""
OPENING_SHARE = 0.4
"""A prefix follows a function word, a space or punctuation this often. A particle follows its noun."""
AFFIX_SHARE = 0.15
"""A function word that opens or closes phrases as nouns do is an affix of a word that has it this often."""
SPACE_BOND, CLAUSE_BOND, NOUN_BOND = 2.0, 4.0, 3.0
"""Words need a bond to be one phrase: the first across a space, the second around a word that makes no compound, and
less by the third times what their contexts say of a noun."""
IDIOM_SHARE = 0.35
"""Words that make no noun compound are a phrase only if, at every cut, it has this share of the rarer half."""
FIXED_SHARE = 0.5
"""Content words that stand together in this share of the occurrences of each are a phrase, however frequent."""
WORDLESS_LENGTH = 16
"""A text whose words have on average so many symbols has no words: DNA, say."""

NOUN_WEIGHT, MOST_NOUNNESS = 2.0, 1.5
"""A term scores the log of its count, and this times its nounness, up to the second: past that it is only rarer."""
SPELLING_WEIGHT, MOST_SPELLING = 2.0, 15.0
"""It gains this times the log of the nats in its spelling, up to the second: a short word has many uses."""
DIGIT_COST = 4.0
"""Dates and amounts stand where nouns do, and are no terms."""
LEAST_TERM_COUNT = 2
"""For a word with no group."""
