# Chen & Ng's resolver, before its thresholds are tuned: all that differs from our own variant, `sieves`.
# The paper describes its rules and does not list them. docs/paper.md says where we had to choose.
format: 1
extends: sieves
model: paper

thresholds: {t_c: 0.02, t_hpl: 0.01, t_spl: 0.01}

# Our own additions. The paper does not call for them, or the rules below replace them.
switches:
  prune.ends_in_de: off
  prune.nationality: off
  prune.filler: off
  prune.generic: off
  prune.markup: off
  prune.titled_name: off
  vetoes.other_name: off
  exact_string.same_modifier: off
  precise_constructs.same_conjuncts: off
  strict_head_a.bare_head: off
  strict_head_c.same_count: off
  pronouns.personal: off
  pronouns.they: off
  pronouns.both: off
  pronouns.here: off

conditions:
  numeric: {attr: name_type, in: [PERCENT, QUANTITY]}

# What is learned holds for pronouns too.
prune:
  learned: {mention: [rarely_a_mention]}
vetoes:
  unlikely_heads:   {anaphor: [], antecedent: []}
  unlikely_strings: {anaphor: [], antecedent: []}

sieves:
  # With `same_name` and `same_phrase`, this covers every mention that is no pronoun.
  exact_string:
    rules:
      same_noun:
        anaphor: [nominal, one_word]
        antecedent: []
        examples:
          - links: "[警方/NN]1 (VP 到 了) 。 (NP [警方/NN]1 人员/NN) (VP 封 了 路) 。"
          - skips: "[警方/NN]1 (VP 到 了) 。 [校方/NN]2 (VP 关 了 门) 。"

  # A tests the anaphor's words and its modifiers, B only its words, and C only its modifiers. In Chinese the two
  # tests nearly always agree, and a phrase has no article to show that it refers back. So the three also ask
  # for less and less evidence of that: A for a name or a demonstrative, B for a subject, and C for a second word.
  strict_head_a:
    rules:
      words_and_modifiers:
        anaphor: [name, not list, not indefinite]
        antecedent: [not list]
        pair: [same_head, modifiers_known, words_known]
        examples:
          - links: "[校长/NN 王磊/PERSON]1 到 了 ， [王磊/PERSON]1 很 忙"
          - skips: "[山东/NR 青山镇/GPE]1 比 [湖南/NR 青山镇/GPE]2 大"
      demonstrative:
        anaphor: [nominal, not list, demonstrative]
        antecedent: [not list]
        pair: [same_head, modifiers_known, words_known, near]

  strict_head_b:
    rules:
      head_and_words:
        anaphor: [nominal, not list, not indefinite, subject]
        antecedent: [not list]
        pair: [same_head, words_known, near]
        examples:
          - links: "[一/CD 家/M 公司/NN]1 (VP 倒闭 了) 。 [公司/NN]1 (VP 欠 了 债) 。"
          - skips: "[一/CD 家/M 公司/NN]1 (VP 倒闭 了) 。 他 (VP 不 想 开 [公司/NN]2) 。"

  strict_head_c:
    rules:
      head_and_modifiers:
        anaphor: [nominal, not list, not indefinite, not one_word, not modifier]
        antecedent: [not list]
        pair: [same_head, modifiers_known]
        examples:
          - links: "[青山/NR 环保/NN 项目/NN]1 (VP 开工 了) 。 大家 (VP 支持 [环保/NN 项目/NN]1) 。"
          - skips: "[青山/NR 环保/NN 项目/NN]1 (VP 开工 了) 。 大家 (VP 支持 [水利/NN 项目/NN]2) 。"
