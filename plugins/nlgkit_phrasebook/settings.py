"""The phrasebook's main thresholds and weights."""

# Planning. A sentence costs about one for each uncommon word.
EDIT_COST = 0.5  # for a branch other than the first
DROP_COST = 1.5  # for leaving out an optional part that is true
DOUBT_COST = 7.0  # for each preference that a row does not meet
BARE_COST = 4.0  # for a sentence that says nothing but its subject
ECHO_COST = 1.0  # for a word that an earlier sentence has. A pair, or a figure, counts thrice
STRAY_PRONOUN_COST = 2.0  # for an "it" after a sentence about something else
OWN_LINE_COST = -50.0  # for a user's line, so that it is used wherever it fits
OWN_LINE_STEP = 0.001  # for each line before it
PREFERRED_COST = 12.0  # for leaving out a preferred column
LATE_OPENER_COST = 50.0  # for opening with a line that lacks the first column
REQUIRED_COST = 10_000.0  # for leaving out a required one
MOST_SENTENCE_FORMS = 64  # of one template, in one situation
MOST_STEPS = 5000  # of the search for plans
MOST_RIVAL_PLANS = 40  # that are read in search of one that flows better
SPARE_PLANS = 8  # to try when the best fails the check

# Reading the examples.
MOST_EXAMPLES = 8000  # more are sampled, keeping those with rare values
SLIP = 0.2  # a spelling this much rarer than another, after the same word, is a slip
FUNCTION_WORD_SHARE = 0.65  # of the texts' short words, for them to be in a plugin's language

# Evidence. A surprise is minus the log of the chance that something is a coincidence.
STRONG = 6.2  # 1 in 500: enough to tie wording to any column
WEAK = 3.0  # 1 in 20: enough where there is another reason to suspect the tie
FAINT = 1.7  # 1 in 5: enough to prefer other wording
MOST_PREFERENCES = 2  # of one word
NOISE = 0.2  # an outcome seen this share of the times expected, or less, counts as unseen
SUPPORT = 3  # the texts that show a word, a format or a computed value to be no accident
SUPPORT_SHARE = 0.004  # and the share of a large corpus that must

# Finding the words for a value. Odds are logs.
WORDING_ROUNDS = 3
LIKELY = 2.0  # the least odds of some words, for a text to say a value with them
UNMARKED = 0.55  # a value that this share of the rows have may go without saying
MANY_TEXTS = 150  # for one word to be seen to say two columns
SHARED_ODDS = 5  # times as common with a value as without, for a word to tell it
CONTEXT_WEIGHT = 0.6  # contexts overlap, so each counts for less than its own odds
CONTEXT_ODDS = (-0.7, 3.0)  # the least and the most of one context

MOST_FLAGS = 12  # items of a list, for each to have wording of its own
MOST_STATUSES = 8  # values of a column that may set the whole message, as a status does

# Shares of the texts.
ALWAYS = 0.88  # for a sentence that says no column to be house style
USUALLY = 0.7  # for a column to be required, or optional wording to be kept
OFTEN = 0.4  # for a column to be preferred
TELEGRAPHIC = 0.25  # of their sentences have no verb, for a new one to need none

# The book.
SENTENCE_COST = 0.3
FLUENCY_WEIGHT = 0.3  # of the log of each token's chance
REPEAT_WEIGHT = 0.5  # of the log of the number of texts that have the whole sentence
WORD_BONUS = 0.25  # for each token, or the shortest wording would always win
HALF_BONUS = 25  # a token that this many texts have earns half of it
FRAGMENT_WEIGHT = 2.0
REPAIR_COST = 1.0  # for a sentence that was cut, or lifted from another
SLIP_COST = 7.0  # for a fault of grammar, such as a list with no "and"
REMARK_COST = 4.0  # for saying more of a place than its name: "in the heart of"
GUESS_COST = 4.0  # for words that only their place ties to a value
UNSEEN_JOIN_COST = 4.5  # for two words side by side that no text has so
UNSEEN_LINK = 2.0  # for a phrase after a verb that no text gives it
RARE_JOIN_SHARE = 0.004  # of many texts: two words that fewer have side by side may be a slip
STRANGER_COST = 2.0  # for a value's words in a place unlike any that they had
RARE_WORD_COST = 4.0  # divided by the number of texts that have the word
MOST_ALIKE = 4  # templates that say the same columns under the same conditions
SHORT_BOOK = 250  # templates, beyond which only those that say something new are kept
MOST_DONORS = 4000  # sentences that lend their spans to others, the cheapest first
LONGEST_SPAN = 9  # tokens that are swapped at once
MOST_VALUES = 400  # of one column, kept for parsing and checking

# Selecting among records: learning.
MOST_TEMPLATES = 1500  # the commonest are kept
MOST_CODES = 30  # a column with more values holds names, which are copied
MANY_CODES = 8  # with this many, the words for a code are a choice within one template
ABBREVIATED = 10  # times the evidence, for words that a code is short for
TIES = 3  # of one word to the records
EXPLAINED = 0.1  # of the uncertainty about where a word is used, for a tie to be a precondition
SAMPLE = 4000  # texts that words and the trees' columns are tested on
PREDICTED = 0.4  # of the texts where a sentence's conditions hold must have each of its words
TYPICAL = 0.35  # of a sentence's usual rate, for a value to be one that it is true of
TREES, LEAF, TREE_COLUMNS, TREE_GRAMS, TREE_AXES = 40, 3, 70, 300, 20

# Selecting among records: choosing a passage.
VOTERS = 36  # the passages of like inputs that make the consensus
CANDIDATES = 24  # the true passages that are scored against it
# The price of an n-gram, against the chance that a writer would have used it. Texts that say only
# what is true run short, so theirs is lower.
GRAM_PRICE, STRICT_GRAM_PRICE = 0.38, 0.05
NEAR = 3  # in guessing a number, an input whose value is this far off has half a vote

# Rebuilding the sentences of a format-1 model.
UNSEEN_LINK_COST = 2.0  # for a join that the texts had only after a like phrase
MOST_MIGRATED_SENTENCES = 500  # and one more for each phrase that these lack
MOST_MIGRATED_LINKS = 25  # from one phrase
UNUSUAL_COST = 15.0  # for a sentence in a situation that its phrases were not seen in
LIST_COST = 5.0  # for a sentence that strings phrases together with no regard to their links
SENTENCES_PER_PHRASE = 4  # at most, in a smaller book
MOST_MIGRATED_ALIKE = 16  # sentences for one set of columns
MOST_MIGRATED_MEMBERS = 8  # of numbered columns

# Parsing. Passing over a word of a text, or of a template, costs one.
FUNCTION_WORD_WEIGHT = 0.4
MARK_WEIGHT = 0.1
TELLING_WORD_WEIGHT = 2.0  # for a negation, or a word of a known value
NEW_WORD_COST = 0.1  # for each word of a value that the book does not know, and half for its first
BOOK_WORD_COST = 2.0  # times its weight, for one of the book's own words in such a value
FALSE_COST = 3.0  # for a condition that fails, or a second value for one column
TIE_COST = 0.001  # times a template's own cost
CLEAN_COST = 2.0  # an exact reading that costs no more is taken at once
MOST_EXACT_COST = 15.0
EXACT_SHARE = 0.5  # of its cost, when an exact reading is set against the nearest ones
NEAR_ENOUGH = 0.8  # times the weight of a sentence: the most that its nearest template can cost
STEM_LETTERS = 5  # that two words share, to be near each other
NEAREST_TEMPLATES = 40  # are tried on a sentence, chosen by the words that they share with it
MOST_READINGS = 3  # that end in one place
MOST_PLACES = 5  # that a near reading goes on from
LONGEST_VALUE = 24  # tokens
