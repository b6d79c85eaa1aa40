# Our own variant of Chen & Ng's ten sieves and their vetoes, before tuning. Every other preset builds on this file.
# `untuned_paper` holds all that the paper does differently.
format: 1

thresholds:
  t_c: 0.07     # prune a candidate whose head is a mention less often than this
  t_hpu: 0.7    # link a pair of heads that corefer more often than this
  t_spu: 0.6    # and a pair of strings
  t_hpl: 0.02   # keep apart a pair of heads that corefer less often than this
  t_spl: 0.02   # and a pair of strings

conditions:
  # One mention
  pronoun:          {attr: kind, in: [pronoun]}
  name:             {attr: kind, in: [name]}
  nominal:          {attr: kind, in: [nominal]}
  first_person:     {attr: person, in: [first]}
  second_person:    {attr: person, in: [second]}
  third_person:     {attr: text, in_list: third_person}
  speech_role:      {attr: person, in: [first, second]}
  singular:         {attr: number, in: [singular]}
  plural:           {attr: number, in: [plural]}
  animate:          {attr: animacy, in: [animate]}
  inanimate:        {attr: animacy, in: [inanimate]}
  reflexive:        {attr: text, in_list: reflexive}
  possessive_qi:    {attr: text, in: [其, 之]}
  pair_pronoun:     {attr: text, in_list: pair_pronouns}
  place_pronoun:    {attr: text, in_list: place_pronouns}
  vague_pronoun:    {attr: text, in_list: other_pronouns}
  list:             {attr: coordinated}
  inner:            {attr: inner}
  outer:            {attr: outer}
  subject:          {attr: role, in: [subject]}
  modifier:         {attr: role, in: [modifier, core]}
  one_word:         {attr: length, below: 2}
  one_char:         {attr: characters, below: 2}
  demonstrative:    {attr: determiner, in: [demonstrative]}
  indefinite:       {attr: determiner, in: [indefinite, numeral]}
  person_name:      {attr: name_type, in: [PERSON]}
  place_name:       {attr: name_type, in: [GPE, LOC, FAC]}
  time:             {attr: head_tag, in: [NT]}
  numeric:          {attr: name_type, in: [PERCENT, MONEY, QUANTITY, CARDINAL]}
  quantity:         {attr: head_tag, in: [CD, OD, M]}
  interrogative:    {attr: head, in_list: interrogatives}
  ends_in_de:       {attr: head, in: [的]}
  nationality:      {attr: text, matches: "^.{1,4}国人$"}
  you:              {attr: text, in: [你]}
  before_filler:    {attr: next_word, in: [知道]}
  generic:          {attr: text, in_list: generic_nouns}
  markup:           {attr: text, in_list: markup}
  newswire:         {attr: genre, in: [nw]}
  rarely_a_mention: {score: head_rate, below: t_c}

  # A pair
  nested:           {relation: nested}
  conjunct:         {relation: conjunct}
  copula:           {relation: copula}
  apposition:       {relation: apposition}
  acronym:          {relation: acronym}
  clause_subject:   {relation: subject}
  spoken_by:        {relation: spoken_by}
  spoken_to:        {relation: spoken_to}
  same_head_word:   {same: head_position}
  same_text:        {same: text}
  same_head:        {same: head}
  same_name:        {same: name}
  same_name_type:   {same: name_type}
  same_conjuncts:   {same: conjuncts}
  same_speaker:     {same: speaker}
  other_speaker:    {differ: speaker}
  same_addressee:   {agree: addressee}
  names_speaker:    {same: speaker, with: text}
  was_addressee:    {same: speaker, with: addressee}
  was_speaker:      {same: addressee, with: speaker}
  is_short_form:    {shares: text, with: short_forms}
  has_short_form:   {shares: short_forms, with: text}
  addresses_name:   {shares: titled_name, with: short_forms}
  titles_name:      {same: titled_name, with: name}
  is_title:         {same: head, with: title}
  words_known:      {subset: content_words, over: entity}
  modifiers_known:  {subset: modifiers}
  places_known:     {subset: proper_modifiers}
  numerals_known:   {subset: numerals}
  same_numerals:    {same: numerals}
  no_contrast:      {agree: contrasts}
  no_shared_char:   {differ: name_chars}
  person_fits:      {agree: person, over: entity}
  number_fits:      {agree: number, over: entity}
  gender_fits:      {agree: gender, over: entity}
  animacy_fits:     {agree: animacy, over: entity}
  same_number:      {same: number}
  same_animacy:     {same: animacy}
  adjacent:         {within: 1}
  near:             {within: 3}
  likely_heads:     {score: head_pair, above: t_hpu}
  likely_strings:   {score: string_pair, above: t_spu}
  unlikely_heads:   {score: head_pair, below: t_hpl}
  unlikely_strings: {score: string_pair, below: t_spl}

extract: [phrases]

prune:
  numeric:       {mention: [numeric]}
  quantity:      {mention: [quantity, not demonstrative]}
  interrogative: {mention: [interrogative]}
  ends_in_de:    {mention: [ends_in_de]}
  nationality:   {mention: [nationality]}
  filler:        {mention: [you, before_filler]}
  generic:       {mention: [generic]}
  markup:        {mention: [markup]}
  inner:         {mention: [inner, not newswire]}
  titled_name:   {mention: [inner, person_name]}
  learned:       {mention: [rarely_a_mention, not pronoun]}

vetoes:
  i_within_i:       {pair: [nested, not same_head_word]}
  other_speaker:
    anaphor: [speech_role, singular]
    antecedent: [speech_role, singular]
    pair: [same_text, other_speaker]
  copula:           {pair: [copula]}
  conjunct:         {pair: [conjunct]}
  unlikely_heads:   {anaphor: [not pronoun], antecedent: [not pronoun], pair: [unlikely_heads]}
  unlikely_strings: {anaphor: [not pronoun], antecedent: [not pronoun], pair: [unlikely_strings]}
  other_name:       {anaphor: [name], antecedent: [name], pair: [same_name_type, no_shared_char]}

sieves:
  chinese_head:
    order: nearest
    rules:
      nested_head:
        genres: [nw]
        antecedent: [not list]
        pair: [nested, same_head_word]
        examples:
          - links: "[新 建成 的 [体育馆/NN]1]1 昨天 开放"
          - skips: "[[体育馆/NN]1 的 屋顶/NN]2 漏水 了"

  discourse:
    order: nearest
    mentions: all
    rules:
      i_and_speaker:
        anaphor: [first_person, singular]
        pair: [spoken_by]
        examples:
          - links: "[王磊/PERSON]1 (VP 说 ： “ [我/PN]1 同意 。 ”)"
          - skips: "[王磊/PERSON]1 (VP 说 ： “ [你/PN]2 先 走 。 ”)"
      you_and_addressee:
        anaphor: [second_person, singular]
        pair: [spoken_to]
        examples:
          - links: "[王磊/PERSON]1 (VP (PP 对 [李娜/PERSON]2) 说 ： “ [你/PN]2 先 走 。 ”)"
          - skips: "[王磊/PERSON]1 (VP (PP 对 [李娜/PERSON]2) 说 ： “ [我/PN]1 先 走 。 ”)"
      i_and_i:
        anaphor: [first_person, singular]
        antecedent: [first_person, singular]
        pair: [same_speaker]
        examples:
          - links: "甲 ： [我/PN]1 累 了 ， [我/PN]1 想 回家 。"
          - skips: "甲 ： [我/PN]1 累 了 。 | 乙 ： [我/PN]2 不 累 。"
      we_and_we:
        anaphor: [first_person, plural]
        antecedent: [first_person, plural]
        pair: [same_speaker, near]
        examples:
          - links: "[我们/PN]1 赢 了 ， [我们/PN]1 很 高兴 。"
          - skips: "甲 ： [我们/PN]1 赢 了 。 | 乙 ： [我们/PN]2 输 了 。"
      we_and_distant_we:
        anaphor: [first_person, plural]
        antecedent: [first_person, plural]
        pair: [same_speaker]
        examples:
          - links: "[我们/PN]1 出发 了 。 天 黑 。 路 滑 。 风 大 。 [我们/PN]1 没 停 。"
          - skips: "[我们/PN]1 出发 了 。 [我/PN]2 带路 。"
      you_and_you:
        anaphor: [second_person]
        antecedent: [second_person]
        pair: [same_speaker, same_addressee, same_number]
        examples:
          - links: "[你/PN]1 累 了 ， [你/PN]1 歇 一会儿 。"
          - skips: "[你/PN]1 留下 ， [你们/PN]2 先 走 。"
      i_and_you:
        anaphor: [first_person, singular]
        antecedent: [second_person, singular]
        pair: [was_addressee, was_speaker]
        examples:
          - links: "甲 ： [你/PN]1 去 吗 ？ | 乙 ： [我/PN]1 去 。"
          - skips: "甲 ： [你/PN]1 留下 ， [我/PN]2 去 。"
      you_and_i:
        anaphor: [second_person, singular]
        antecedent: [first_person, singular]
        pair: [was_speaker, was_addressee]
        examples:
          - links: "甲 ： [我/PN]1 去 。 | 乙 ： [你/PN]1 别 去 。"
          - skips: "甲 ： [我/PN]1 去 ， [你/PN]2 留下 。"
      i_and_name:
        anaphor: [first_person, singular]
        antecedent: [not pronoun]
        pair: [names_speaker]
        examples:
          - links: "甲 ： 欢迎 [王磊/PERSON]1 。 | 王磊 ： [我/PN]1 很 荣幸 。"
          - skips: "甲 ： 欢迎 [王磊/PERSON]1 。 [我/PN]2 很 荣幸 。"

  exact_string:
    rules:
      same_name:
        anaphor: [name]
        pair: [same_text]
        examples:
          - links: "[杭州/GPE]1 很 美 ， 我 常 去 [杭州/GPE]1"
          - skips: "[杭州/GPE]1 离 [苏州/GPE]2 不 远"
      same_phrase:
        anaphor: [nominal, not one_word]
        pair: [same_text]
        examples:
          - links: "[这 座 桥/NN]1 很 老 ， 大家 都 爱 [这 座 桥/NN]1"
          - skips: "[这 座 桥/NN]1 比 [那 座 桥/NN]2 老"
      same_noun:
        anaphor: [nominal, one_word, not modifier]
        antecedent: [not inner, not modifier]
        pair: [same_text]
        examples:
          - links: "[警方/NN]1 (VP 到 了) 。 [警方/NN]1 (VP 封 了 路) 。"
          - skips: "[警方/NN]1 (VP 到 了) 。 (NP [警方/NN] 人员/NN) (VP 封 了 路) 。"
      same_modifier:
        anaphor: [nominal, one_word, not inner]
        antecedent: [not inner]
        pair: [same_text]
        examples:
          - links: "[警方/NN]1 (VP 到 了) 。 (NP [警方/NN]1 人员/NN) (VP 封 了 路) 。"
          - skips: "[警方/NN]1 到 了 。 [邻市 [警方/NN]2]2 也 到 了 。"

  precise_constructs:
    rules:
      apposition:
        anaphor: [not name]
        pair: [apposition]
        exempt: [i_within_i]
        written: false
        examples:
          - links: "[[校长/NN]1 王磊/PERSON]1 讲话"
          - skips: "[[校长/NN]1 的/DEG 朋友/NN 王磊/PERSON]2 讲话"
      same_conjuncts:
        anaphor: [list]
        antecedent: [list]
        pair: [same_conjuncts]
        exempt: [other_name]  # a list is headed by its last name, so reordering it changes that
        examples:
          - links: "[木匠/NN 和/CC 瓦匠/NN]1 (VP 来 了) 。 [瓦匠/NN 与/CC 木匠/NN]1 (VP 坐下 了) 。"
          - links: "[青山/GPE 和/CC 白水/GPE]1 (VP 相邻) 。 [白水/GPE 与/CC 青山/GPE]1 (VP 通 了 车) 。"
          - skips: "[木匠/NN 和/CC 瓦匠/NN]1 (VP 来 了) 。 [木匠/NN 和/CC 铁匠/NN]2 (VP 走 了) 。"
      short_form:
        anaphor: [not pronoun]
        antecedent: [name, not list]
        pair: [is_short_form]
        examples:
          - links: "[上海市/GPE]1 很 大 ， 我 爱 [上海/GPE]1"
          - skips: "[上海市/GPE]1 比 [海口/GPE]2 大"
      long_form:
        anaphor: [name, not list]
        antecedent: [name]
        pair: [has_short_form]
        examples:
          - links: "[上海/GPE]1 很 大 ， 我 爱 [上海市/GPE]1"
          - skips: "[海口/GPE]1 比 [上海市/GPE]2 小"
      acronym:
        antecedent: [not list]
        pair: [acronym]
        examples:
          - links: "[青山/ORG 师范/ORG 大学/ORG]1 很 美 ， 我 爱 [青师大/ORG]1"
          - skips: "[青山/ORG 师范/ORG 大学/ORG]1 挨着 [青医大/ORG]2"
      surname_and_title:
        antecedent: [person_name, not list]
        pair: [addresses_name]
        examples:
          - links: "[王磊/PERSON]1 到 了 ， 大家 欢迎 [王/NR 先生/NN]1"
          - skips: "[王磊/PERSON]1 到 了 ， 大家 欢迎 [李/NR 先生/NN]2"
      name_and_title:
        antecedent: [name, not list]
        pair: [titles_name]
        examples:
          - links: "[王磊/PERSON]1 到 了 ， 大家 欢迎 [王磊/PERSON 教授/NN]1"
          - skips: "[王磊/PERSON]1 到 了 ， 大家 欢迎 [陈刚/PERSON 教授/NN]2"

  strict_head_a:
    rules:
      words_and_modifiers:
        anaphor: [not pronoun, not list, not one_word, not indefinite, not demonstrative]
        antecedent: [not list, not inner, not one_word]
        pair: [same_head, modifiers_known, no_contrast, words_known]
        examples:
          - links: "[青山/NR 环保/NN 项目/NN]1 开工 了 ， [环保/NN 项目/NN]1 明年 完成"
          - skips: "[青山/NR 环保/NN 项目/NN]1 开工 了 ， [水利/NN 项目/NN]2 还 没有"
      demonstrative:
        anaphor: [not pronoun, not list, demonstrative]
        antecedent: [not list, not inner, not one_word]
        pair: [same_head, modifiers_known, no_contrast, words_known]
        examples:
          - links: "[一/CD 家/M 公司/NN]1 倒闭 了 ， [该/DT 公司/NN]1 欠 了 债"
          - skips: "[一/CD 家/M 食品/NN 公司/NN]1 倒闭 了 ， [这/DT 家/M 软件/NN 公司/NN]2 没有"
      bare_head:
        anaphor: [nominal, one_word, subject]
        antecedent: [not list, not inner]
        pair: [same_head, near]
        examples:
          - links: "[一/CD 家/M 公司/NN]1 (VP 倒闭 了) 。 [公司/NN]1 (VP 欠 了 债) 。"
          - skips: "[一/CD 家/M 公司/NN]1 (VP 倒闭 了) 。 他 (VP 不 想 开 [公司/NN]2) 。"

  strict_head_b:
    rules:
      head_and_words:
        anaphor: [not pronoun, not list, not one_word, not indefinite]
        antecedent: [not list, not inner]
        pair: [same_head, no_contrast, words_known]
        examples:
          - links: "[中国/NR 中央/NN 政府/NN]1 说 ， [中国/NR 政府/NN]1 同意"
          - skips: "[中国/NR 政府/NN]1 说 ， [美国/NR 政府/NN]2 同意"

  strict_head_c:
    rules:
      head_and_modifiers:
        anaphor: [not pronoun, not list, demonstrative]
        antecedent: [not list, not inner]
        pair: [same_head, no_contrast, modifiers_known]
        examples:
          - links: "[一/CD 项/M 复杂/VA 的/DEC 计划/NN]1 通过 了 ， [这/DT 项/M 很/AD 复杂/VA 的/DEC 计划/NN]1 要 三 年"
          - skips: "[旧/JJ 计划/NN]1 作废 了 ， [这/DT 项/M 新/JJ 计划/NN]2 通过 了"
      same_count:
        anaphor: [nominal, not list, not inner]
        antecedent: [not list, not inner]
        pair: [same_head, no_contrast, same_numerals]
        examples:
          - links: "[两/CD 艘/M 渔船/NN]1 出海 了 。 [迷航/VV 的/DEC 两/CD 艘/M 渔船/NN]1 已经 回来 。"
          - skips: "[两/CD 艘/M 渔船/NN]1 出海 了 。 [赶来/VV 的/DEC 五/CD 艘/M 渔船/NN]2 已经 回来 。"

  proper_head:
    rules:
      same_person:
        anaphor: [person_name, not list]
        antecedent: [not list]
        pair: [same_name]
        examples:
          - links: "[校长/NN 王磊/PERSON]1 到 了 ， [王磊/PERSON]1 很 忙"
          - skips: "[校长/NN 王磊/PERSON]1 到 了 ， [王刚/PERSON]2 没 到"
      same_proper_head:
        anaphor: [name, not list, not indefinite, not one_char]
        antecedent: [name, not list, not indefinite]
        pair: [same_name, numerals_known, no_contrast, places_known]
        examples:
          - links: "[美丽/VA 的/DEC 杭州/GPE]1 到 了 ， [古城/NN 杭州/GPE]1 在 下雨"
          - skips: "[山东/NR 的/DEG 青山镇/GPE]1 比 [湖南/NR 的/DEG 青山镇/GPE]2 大"

  pronouns:
    order: clause_by_clause
    rules:
      reflexive:
        anaphor: [reflexive]
        pair: [clause_subject]
        examples:
          - links: "[王磊/PERSON]1 (VP 相信 [自己/PN]1)"
          - skips: "[王磊/PERSON]1 (VP 说 (IP (NP 李娜/PERSON) (VP 相信 [自己/PN]2)))"
      repeated:
        anaphor: [third_person, not possessive_qi]
        pair: [same_text, adjacent]
        examples:
          - links: "[她/PN]1 累 了 。 [她/PN]1 想 回家 。"
          - skips: "[她/PN]1 累 了 。 [他/PN]2 不 累 。"
      named:
        anaphor: [third_person, animate]
        antecedent: [person_name, not modifier]
        pair: [near, number_fits, gender_fits]
        examples:
          - links: "[王磊/PERSON]1 (VP 到 了) 。 [他/PN]1 (VP 很 忙) 。"
          - skips: "[王磊/PERSON]1 (VP 到 了) 。 [他们/PN]2 (VP 没 到) 。"
      personal:
        anaphor: [third_person, animate]
        antecedent: [animate, subject, not speech_role, not vague_pronoun]
        pair: [near, person_fits, number_fits, gender_fits]
        examples:
          - links: "[妈妈/NN]1 (VP 到 了) 。 [她/PN]1 (VP 很 忙) 。"
          - skips: "[爸爸/NN]1 (VP 到 了) 。 [她/PN]2 (VP 没 到) 。"
      personal_object:
        anaphor: [third_person, animate]
        antecedent: [animate, not modifier, not speech_role, not vague_pronoun]
        pair: [adjacent, person_fits, number_fits, gender_fits]
        examples:
          - links: "我 (VP 去 看 [奶奶/NN]1) 。 [她/PN]1 (VP 很 高兴) 。"
          - skips: "我 (VP 去 看 [奶奶/NN]1) 。 [他/PN]2 (VP 没 去) 。"
      it:
        anaphor: [third_person, inanimate]
        antecedent: [subject, not animate, not time, not vague_pronoun]
        pair: [adjacent, number_fits]
        examples:
          - links: "[长江/LOC]1 (VP 很 长) 。 [它/PN]1 (VP 向 东 流) 。"
          - skips: "[王磊/PERSON]1 (VP 回 家 了) 。 [它/PN]2 (VP 摇 起 尾巴) 。"
      its:
        anaphor: [possessive_qi]
        antecedent: [subject, not time, not speech_role, not vague_pronoun]
        pair: [adjacent]
        examples:
          - links: "[这/DT 家/M 工厂/NN]1 (VP 扩大 了 (NP [其/PN]1 规模/NN))"
          - skips: "[我/PN]1 (VP 了解 (NP [其/PN]2 规模/NN))"
      they:
        anaphor: [third_person, plural]
        antecedent: [subject, not inanimate, not singular, not pronoun, not time]
        pair: [adjacent]
        examples:
          - links: "[学生们/NN]1 (VP 到 了) 。 [他们/PN]1 (VP 很 高兴) 。"
          - skips: "[王磊/PERSON]1 (VP 到 了) 。 [他们/PN]2 (VP 没 到) 。"
      both:
        anaphor: [pair_pronoun]
        antecedent: [list]
        pair: [near]
        examples:
          - links: "[王磊/PERSON 和/CC 李娜/PERSON]1 (VP 见面 了) 。 [双方/PN]1 (VP 都 满意) 。"
          - skips: "[王磊/PERSON]1 (VP 调解 了 纠纷) 。 [双方/PN]2 (VP 都 满意) 。"
      here:
        anaphor: [place_pronoun]
        antecedent: [place_name, not modifier]
        pair: [adjacent]
        examples:
          - links: "我 (VP 住在 [杭州/GPE]1) 。 [这里/PN]1 (VP 很 美) 。"
          - skips: "我 (VP 认识 [王磊/PERSON]1) 。 [这里/PN]2 (VP 很 美) 。"
      same_pronoun:
        anaphor: [pronoun, not vague_pronoun, not reflexive, not possessive_qi]
        pair: [same_text, near]
        examples:
          - links: "[它/PN]1 跑 了 。 天 黑 了 。 [它/PN]1 又 回来 了 。"
          - skips: "[这/PN]1 是 茶 ， [这/PN]2 是 酒 。"

  lexical_pair:
    rules:
      likely_strings:
        pair: [likely_strings]
        examples:
          - links: "[北京市/GPE]1 很 大 ， [北京/GPE]1 人口 多"
          - skips: "[北京市/GPE]1 很 大 ， [天津/GPE]2 也 不 小"
      likely_heads:
        anaphor: [not list]
        antecedent: [not list]
        pair: [likely_heads]
        examples:
          - links: "[今天 的 北京市/GPE]1 很 大 ， [北京/GPE]1 人口 多"
          - skips: "[今天 的 北京市/GPE]1 很 大 ， [天津/GPE]2 也 不 小"

pipeline:
  - chinese_head
  - discourse
  - exact_string
  - precise_constructs
  - strict_head_a
  - strict_head_b
  - strict_head_c
  - proper_head
  - pronouns
  - lexical_pair
