# How the tags and words of UD Chinese GSD, which Stanza's models emit, relate to the Treebank's, which we use.
# Lists are separated by spaces.

# Each Treebank tag, under the universal tag that CoNLL-U output gives it.
universal:
  NOUN: NN NT M
  PROPN: NR
  PRON: PN
  VERB: VV VE
  AUX: VC AS LB SB
  ADJ: JJ VA
  ADV: AD
  ADP: P LC BA
  DET: DT
  NUM: CD OD
  CCONJ: CC
  SCONJ: CS DEC
  PART: DEG DER DEV MSP SP ETC
  INTJ: IJ
  PUNCT: PU
  X: FW ON URL X

# Each Treebank tag, and what maps to it. The most specific key wins: XPOS/word, then XPOS/UPOS, then XPOS.
# A word whose XPOS is not here goes by its UPOS: punctuation, above all.
gsd:
  NN: NN ADD SFN SFA NOUN SYM
  NR: NNP FW PROPN X
  NT: >-
    NN/今天 NN/昨天 NN/明天 NN/今年 NN/去年 NN/明年 NN/现在 NN/目前 NN/当时 NN/上午 NN/下午 NN/晚上
  M: NNB
  PN: PRP PRD WP PRON
  VV: VV MD SFV VERB AUX
  VE: VV/有 VV/没有 VV/无
  VC: VC
  JJ: JJ PFA ADJ
  AD: RB ADV SCONJ
  P: IN ADP
  LC: IN/上 IN/下 IN/中 IN/里 IN/内 IN/外 IN/前 IN/后 IN/时 IN/间 IN/之前 IN/之后 IN/之间 IN/之内 IN/以来 IN/以上 IN/以下
  CS: IN/如果 IN/虽然 IN/即使 IN/只要 IN/尽管
  BA: BB/ADP
  SB: BB
  DT: DT DET
  CD: CD NUM
  CC: CC CCONJ
  DEC: DEC
  DEG: DEC/PART
  DEV: DEV
  AS: AS
  SP: UH PART
  IJ: INTJ
  ETC: NN/等 NN/等等
  PU: PUNCT

# GSD splits affixes off. These join the word before them (共和 国), and the whole takes the suffix's tag…
suffixes: SFN SFA SFV
# …but a name and one of these is still a name (北京 市)…
name_suffixes: 国 省 市 县 区 州 郡 镇 乡 村 城 山 河 江 湖 海 岛 湾 港 洲 洋 路 街 宫 寺 站 朝 族 党 队
# …and a number and one of these is a date (1960 年).
date_units: 年 月 日 年代 世纪
# These prefixes join the word after them (副 总统). Others are adjectives.
prefixes: 副 总 非 亚 超 反 无 半
# A number is only a year if it is in digits, or has four characters.
years: 年

# The tags that the steps above read and write.
mark: PU
name: NR
number: CD
date: NT
prefix: PFA

# Trained models depend on these, so no config changes them: a tree's root, the tags that the name tagger passes over,
# the mark that it looks for in a foreign name, and the marks that every vocabulary has.
root: TOP ROOT
never_in_names: AD P VC VE SP IJ PN AS DEC DEG CS MSP BA DT
name_dot: ·
marks: 。 、 “ ” ‘ ’ 《 》 【 】 — … ·
