# The classes of Treebank tags and phrase labels that the code reads, separated by spaces. A config replaces or adds to
# one under `tags`. Where the code must write a tag, it takes the first of its class.

# Words
proper_noun: NR
common_noun: NN
time_noun: NT
pronoun: PN
cardinal: CD
numeral: CD OD NT
counter: CD DT ETC  # what can show a phrase's number
genitive: DEG
preposition: P
conjunction: CC
copula: VC
verb: VV VA VE
within_phrase: DEG NN NR CC  # the phrase before one of these has not ended
after_phrase: VV VA VC VE AD P BA LB SB MSP DEG DEC PU CC LC SP  # before one of these, 其 is a subject or an object
opens_cut_phrase: M P LC AD CC AS DEG DEC SP  # a phrase that opens with one of these was most likely cut wrongly
before_object: VV AS
punctuation: PU
function_word: DT M DEG DEC PU ETC SP IJ CC
modifier: NN NR NT JJ CD OD VV VA PN

# Phrases
noun_phrase: NP
quantity_phrase: QP
determiner_phrase: DP
clause: IP
verb_phrase: VP
oblique_phrase: PP LCP
genitive_phrase: DNP
