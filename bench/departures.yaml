# Each entry undoes one choice that we made where the paper is silent or reads otherwise. It is laid over `paper`.

Bare numbers and measures stay:
  switches: {prune.quantity: "off"}

Inner phrases stay in every genre:
  switches: {prune.inner: "off"}

Pruning counts the string, not the head:
  conditions: {rarely_a_mention: {score: text_rate, below: t_c}}

The speaker veto covers every string:
  vetoes: {other_speaker: {anaphor: [], antecedent: []}}

No titles among the abbreviations:
  switches: {precise_constructs.surname_and_title: "off", precise_constructs.name_and_title: "off"}

Strict heads as in English:
  switches: {strict_head_a.demonstrative: "off"}
  sieves:
    strict_head_a:
      rules:
        words_and_modifiers: {anaphor: [not pronoun, not list, not indefinite]}
    strict_head_b:
      rules:
        head_and_words: {anaphor: [not pronoun, not list, not indefinite], pair: [same_head, words_known]}
    strict_head_c:
      rules:
        head_and_modifiers: {anaphor: [not pronoun, not list, not indefinite]}

Pronouns by agreement only:
  switches:
    pronouns.reflexive: "off"
    pronouns.repeated: "off"
    pronouns.its: "off"
    pronouns.same_pronoun: "off"
