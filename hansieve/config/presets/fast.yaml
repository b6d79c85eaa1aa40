# The precise written sieves, then learned ones.
format: 1
extends: sieves
model: fast
guess_genre: true

thresholds:
  t_mention: 0.08  # prune a candidate that is less likely than this to be a mention
  t_sure: 0.97     # a written rule links only where the network is this sure too
  t_link: 0.7      # the first ranker makes the easy links
  t_entity: 0.32   # and the second decides the rest
  t_pronoun: 0.1   # in plain text, 他 and 她 nearly always have an antecedent, so a weak one will do
  t_name: 0.3      # under `everyday`: a name this likely to be a mention joins the others like it,
  t_alias: 0.8     # two names this likely to be one entity's are joined,
  t_apart: 0.2     # and two this unlikely are kept apart
  t_dropped: 0.55
  t_speaker: 0.1

genres:
  everyday:
    thresholds: {t_link: 0.9, t_entity: 0.5}
    # These serve OntoNotes' convention, or mend what its network gets wrong in plain text.
    switches:
      prune.pruner: off
      prune.pruner_on_text: off
      vetoes.copula: off
      vetoes.conjunct: off
      vetoes.other_speaker: off
      vetoes.other_i: off
      vetoes.i_is_not_you: off
      vetoes.two_are_not_he: off
      vetoes.two_are_not_one: off
      written_speech: off
      chinese_head: off
      discourse: off
      exact_string: off
      precise_constructs: off
      leftover_names: off
      distant_names: off
      last_person: off

conditions:
  is_gap:          {attr: kind, in: [dropped]}
  is_quotation:    {attr: kind, in: [quotation]}
  likely_mention:  {score: network_mention, above: t_name}
  likely_alias:    {score: alias, above: t_alias}
  unlikely_alias:  {score: alias, below: t_apart}
  likely_subject:  {score: entity_link, above: t_dropped}
  likely_speaker:  {score: entity_link, above: t_speaker}
  speech_tag:      {relation: speech_tag}
  in_quotation:    {relation: in_quotation}
  in_turn:         {relation: in_turn}
  replies_to:      {relation: reply}
  one_of_joined:   {relation: one_of_joined}
  co_argument:     {relation: co_argument}
  other_section:   {relation: other_section}
  party_word:      {attr: opponents}
  opposed_party:   {shares: text, with: opponents}
  is_anonym:       {attr: name, matches: "^.{1,2}某"}
  form_of_address: {attr: addressed_as}
  has_surname:     {attr: surname}
  has_given_name:  {attr: given_name}
  different_name:  {differ: name}
  other_surname:   {differ: surname}
  other_given:     {differ: given_name}
  before_de:       {attr: next_word, in: [的]}
  defined_as:      {between: "^（(以下|下文?)?[简统合]?称为?：?“?$"}
  also_called:     {between: "^(（[^（）]*[），；])?，?（?后?([原本初又别笔艺化乳小学]名|[改更]名为?|曾用名|[表小]?字|[自别]?号|[世人又亦别俗旧全昵]称|又译|[外绰]号)[叫为作]?：?“?$"}
  after_label:     {between: "^(（[^（）]{1,8}）)?：$"}
  listed_with:     {between: "^([和与及跟、]|以及|伙同)$"}
  said_of:         {between: "^(（[^（）]*）)?(，?[也就正]?[是为系]|，)$"}
  ends_clause:     {attr: next_word, in: ["，", "。", "；"]}
  in_brackets:     {between: "^（([^，（）：]{1,6}：)?$"}
  latin:           {attr: text, matches: "^[a-zà-ž][a-zà-ž .,-]+$"}
  owned:           {attr: head, in: [政府, 军队, 总统, 总理, 警方, 法院, 人民法院, 大使馆, 外交部, 议会, 国会, 代表团]}
  is_whose:        {between: "^[是系为]$"}
  his_or_its:      {attr: text, in: [其]}
  disposes_of:     {between: "^(同意|自愿|愿意?|应当?|已经?|决定|拟|现)?[将把以]$"}
  company:         {attr: name_type, in: [ORG]}
  product:         {attr: name_type, in: [PRODUCT]}
  before_property: {attr: text_after, matches: "^(位于|坐落|[持拥享自]有|所[有持]|名下|合法)"}
  unproposed:      {score: network_mention, below: 0.001}
  unrepeated:      {attr: text_count, below: 2}
  no_mention:      {score: mention, below: t_mention}
  plain_text:      {attr: given, in: [text]}
  voiced:          {attr: voiced}
  is_speaker:      {attr: is_speaker}
  proper_name:     {attr: name_type, in: [PERSON, ORG, GPE, EVENT, LAW, FAC]}
  the_body:        {attr: text, matches: "^(该|这[家所])(公司|集团|企业|银行|机构|组织|学校|校|大学|医院|厂)$"}
  unbalanced:      {attr: unbalanced}
  joins_names:     {attr: joins_names}
  one_speaker:     {attr: speaker_kind, in: [named]}
  own_title:       {relation: own_title}
  he_she_it:       {attr: text, in: [他, 她, 它, 他们, 她们]}
  he_or_she:       {attr: text, in: [他, 她]}
  other_person:    {differ: person}
  other_gender:    {differ: marked_gender}
  other_contrast:  {differ: contrasts}
  other_place:     {differ: place_chars}
  other_full_name: {differ: full_name}
  in_reach:        {within: 25}
  possible_entity: {score: entity_link, above: t_pronoun}
  overlapping:     {relation: overlapping}
  network_is_sure: {score: network_link, above: t_sure}
  likely_link:     {score: link, above: t_link}
  likely_entity:   {score: entity_link, above: t_entity}

extract: [phrases, determiners, lone_words, names, speakers, network]

prune:
  numeric: null
  quantity: null
  interrogative: null
  ends_in_de: null
  nationality: null
  filler: null
  generic: null
  inner: null
  titled_name: null
  learned: null
  stray_phrase: {genres: [everyday], mention: [unproposed, not one_word]}
  stray: {mention: [unproposed, unrepeated, not plain_text]}
  stray_on_text: {mention: [plain_text, unproposed, nominal, not is_speaker, not the_body]}
  unbalanced: {mention: [plain_text, unbalanced]}
  pruner: {mention: [no_mention, not plain_text]}
  pruner_on_text: {mention: [no_mention, not pronoun, not proper_name, not is_speaker, not the_body]}

vetoes:
  i_within_i:
    anaphor: [not pronoun]  # a relative clause may hold a pronoun for its own head
    pair: [nested, not same_head_word, not own_title]
  # In a corpus, a third party may be anyone's 你, and an unnamed speaker may be anyone.
  other_speaker: {anaphor: [plain_text, speech_role, singular]}
  other_i:
    anaphor: [first_person, singular, one_speaker]
    antecedent: [first_person, singular, one_speaker]
    pair: [same_text, other_speaker]
  unlikely_heads: null
  unlikely_strings: null
  other_name: null
  overlapping: {pair: [overlapping]}
  contrast: {anaphor: [nominal], antecedent: [nominal], pair: [other_contrast, same_head]}
  other_place: {anaphor: [nominal], antecedent: [nominal], pair: [other_place, same_head]}
  other_full_name:
    anaphor: [person_name, not list]
    antecedent: [person_name, not list]
    pair: [other_full_name]
  other_gender:
    anaphor: [plain_text, singular, animate]
    antecedent: [plain_text, singular, animate]
    pair: [other_gender]
  two_are_not_he:
    anaphor: [plain_text, person_name, joins_names]
    antecedent: [he_or_she]
  two_are_not_one:
    anaphor: [plain_text, person_name, joins_names]
    antecedent: [plain_text, person_name, not joins_names, not list]
  i_is_not_you:
    anaphor: [speech_role, singular, voiced]
    antecedent: [speech_role, singular, voiced]
    pair: [same_speaker, other_person]
  unlike_names: {genres: [everyday], pair: [unlikely_alias]}
  other_party: {genres: [everyday], anaphor: [party_word], antecedent: [party_word], pair: [opposed_party]}
  other_anonym: {genres: [everyday], anaphor: [is_anonym], antecedent: [is_anonym], pair: [different_name]}
  other_surname: {genres: [everyday], anaphor: [form_of_address], antecedent: [has_surname], pair: [other_surname]}
  other_given_name: {genres: [everyday], anaphor: [has_given_name], antecedent: [has_given_name], pair: [other_given]}
  other_owner: {genres: [everyday], anaphor: [name, owned], antecedent: [name, owned], pair: [other_place, same_head]}
  listed_together: {genres: [everyday], anaphor: [name], antecedent: [name], pair: [listed_with, different_name]}
  maker_and_product: {genres: [everyday], anaphor: [product], antecedent: [company], pair: [different_name]}
  own_relative: {genres: [everyday], anaphor: [name, before_de], antecedent: [name], pair: [is_whose]}
  own_object: {genres: [everyday], anaphor: [he_she_it], pair: [co_argument]}
  other_section: {genres: [everyday], anaphor: [he_she_it], pair: [other_section]}
  he_is_not_speaking: {genres: [everyday], sees: all, anaphor: [he_she_it], pair: [in_quotation]}
  you_are_not_speaking: {genres: [everyday], sees: all, anaphor: [second_person], pair: [in_quotation]}
  it_is_not_the_label: {genres: [everyday], anaphor: [he_she_it], pair: [in_turn]}
  own_reply: {genres: [everyday], sees: all, anaphor: [is_quotation], pair: [replies_to]}

sieves:
  # Under `everyday`, who the names are is settled over the whole text first. The rest attaches to them.
  same_names:
    genres: [everyday]
    order: nearest
    mentions: all
    rules:
      same_name:
        anaphor: [name, likely_mention]
        antecedent: [name, likely_mention]
        pair: [same_name]
        examples:
          - links: "[王磊/PERSON]1 走 了 。 [王磊/PERSON]1 又 回来 了 。"
          - skips: "[王磊/PERSON]1 走 了 。 [李娜/PERSON]2 回来 了 。"
      same_label:
        anaphor: [is_speaker, likely_mention]
        antecedent: [is_speaker]
        pair: [same_text]
        examples:
          - links: "[店员]1 ： 要 几 个 ？ | [顾客]2 ： 两 个 。 | [店员]1 ： 好 的 。"
          - skips: "[店员]1 ： 要 几 个 ？ | [顾客]2 ： 两 个 。"
      same_party:
        anaphor: [party_word, likely_mention]
        antecedent: [party_word, likely_mention]
        pair: [same_text]
        examples:
          - links: "[甲方]1 交付 货物 后 ， [乙方]2 向 [甲方]1 付款 。"
          - skips: "[甲方]1 交付 货物 后 ， [乙方]2 付款 。"
  # These fire too seldom in the texts that are set aside, so their confidences are from the training texts.
  stated_names:
    genres: [everyday]
    order: nearest
    mentions: all
    rules:
      defined_term:
        anaphor: [likely_mention]
        antecedent: [likely_mention]
        pair: [defined_as]
        confidence: 0.95
        exempt: [unlike_names, maker_and_product]
        examples:
          - links: "[远航/ORG 科技/ORG 有限公司/ORG]1 （ 以下 简称 “ [公司]1 ” ） 发布 了 年报 。"
          - skips: "[远航/ORG 科技/ORG 有限公司/ORG]1 （ 位于 [杭州/GPE]2 ） 发布 了 年报 。"
      other_name:
        anaphor: [likely_mention]
        antecedent: [name, likely_mention]
        pair: [also_called]
        confidence: 0.9
        exempt: [unlike_names, other_full_name, other_surname, maker_and_product]
        examples:
          - links: "[江帆/PERSON]1 ， 原名 [李德贵/PERSON]1 ， 是 一 位 诗人 。"
          - links: "[江帆/PERSON]1 （ 1902年 生 ） ， 原名 [李德贵/PERSON]1 ， 是 一 位 诗人 。"
          - skips: "[江帆/PERSON]1 ， 师从 [李德贵/PERSON]2 ， 是 一 位 诗人 。"
      original:
        anaphor: [latin, name, likely_mention]
        antecedent: [name, not latin]
        pair: [in_brackets]
        exempt: [unlike_names, maker_and_product]
        examples:
          - links: "[艾琳/PERSON]1 （ [Irene/PERSON]1 ） 是 画家 ， 她 很 忙 。"
          - skips: "[艾琳/PERSON]1 认识 [Irene/PERSON]2 ， 她 很 忙 。"
      party_label:
        anaphor: [name]
        antecedent: [party_word]
        pair: [after_label]
        confidence: 0.9
        examples:
          - links: "[原告]1 ： [王磊/PERSON]1 ， 男 。"
          - skips: "[原告]1 认识 [王磊/PERSON]2 。"
  counted:
    genres: [everyday]
    order: nearest
    rules:
      former_or_latter:
        pair: [one_of_joined]
        confidence: 0.9
        examples:
          - links: "[王磊/PERSON]1 和 [李娜/PERSON]2 都 来 了 ， [前者]1 先 到 ， [后者]2 晚 到 。"
          - skips: "[王磊/PERSON]1 来 了 ， 他 选 了 [前者]2 。"
  own_property:
    genres: [everyday]
    order: nearest
    rules:
      subject:
        anaphor: [his_or_its, before_property]
        antecedent: [likely_mention]
        pair: [disposes_of]
        confidence: 0.9
        examples:
          - links: "[甲方]1 (VP 将 [其/PN]1 持有 的 股份 转让 给 [乙方]2) 。"
          - skips: "[甲方]1 (VP 将 [其/PN]2 转让 给 乙方) 。"
  quoted_speech:
    genres: [everyday]
    order: nearest
    rules:
      tag:
        sees: all
        anaphor: [is_quotation]
        pair: [speech_tag]
        examples:
          - links: "[王磊/PERSON]1 说 ： [“]1 天 黑 了 。 ”"
          - links: "[“]1 天 黑 了 。 ” [王磊/PERSON]1 说 。"
          - skips: "[“]1 天 黑 了 。 ” [王磊/PERSON]2 没 回答 。"
      i_and_speaker:
        sees: all
        anaphor: [first_person, singular, likely_mention]
        pair: [in_quotation]
        examples:
          - links: "王磊 说 ： [“]1 [我/PN]1 同意 。 ”"
          - skips: "王磊 说 ： [“]1 [你/PN]2 先 走 。 ”"
  likely_aliases:
    genres: [everyday]
    order: {best: alias}
    mentions: all
    rules:
      likely_alias:
        anaphor: [name, likely_mention]
        antecedent: [name, likely_mention]
        pair: [likely_alias]
        exempt: [maker_and_product]
  # What is said of somebody is no mention of them, but a pronoun may have been linked to it.
  predicate_nouns:
    genres: [everyday]
    order: nearest
    rules:
      predicate:
        anaphor: [nominal, likely_mention, ends_clause]
        antecedent: [name, subject]
        pair: [said_of]
        written: false
        examples:
          - links: "这 位 医生 很 忙 。 [王磊/PERSON]1 (VP 就 是/VC [这 位 医生/NN]1) 。"
          - skips: "这 位 医生 很 忙 。 [王磊/PERSON]1 (VP 认识 [这 位 医生/NN]2) 。"
  rank_unwritten:
    genres: [everyday]
    order: {best: entity_link}
    rules:
      dropped_subject: {sees: all, anaphor: [is_gap], pair: [likely_subject]}
      speaker: {sees: all, anaphor: [is_quotation, likely_mention], pair: [likely_speaker]}

  # The corpus marks speakers beside the text, so the network has seldom seen them written in it.
  written_speech:
    order: nearest
    mentions: all
    rules:
      i_and_speaker:
        anaphor: [plain_text, first_person, singular]
        pair: [spoken_by]
        examples:
          - links: "[王磊/PERSON]1 (VP 说 ： “ [我/PN]1 同意 。 ”)"
          - skips: "[王磊/PERSON]1 (VP 说 ： “ [你/PN]2 先 走 。 ”)"
      you_and_addressee:
        anaphor: [plain_text, second_person, singular]
        pair: [spoken_to]
        examples:
          - links: "[王磊/PERSON]1 (VP (PP 对 [李娜/PERSON]2) 说 ： “ [你/PN]2 先 走 。 ”)"
          - skips: "[王磊/PERSON]1 (VP (PP 对 [李娜/PERSON]2) 说 ： “ [我/PN]1 先 走 。 ”)"
      same_label:
        anaphor: [plain_text, is_speaker]
        antecedent: [is_speaker]
        pair: [same_text]
        examples:
          - links: "[甲]1 ： 走 吧 。 | [乙]2 ： 好 。 | [甲]1 ： 快 点 。"
          - skips: "[甲]1 ： 走 吧 。 | [乙]2 ： 好 。"
      i_and_label:
        anaphor: [plain_text, first_person, singular]
        antecedent: [is_speaker]
        pair: [same_speaker]
        examples:
          - links: "[甲]1 ： [我/PN]1 累 了 。"
          - skips: "[甲]1 ： 走 吧 。 | 乙 ： [我/PN]2 累 了 。"
      you_and_label:
        anaphor: [plain_text, second_person, singular, voiced]
        antecedent: [is_speaker]
        pair: [was_speaker]
        examples:
          - links: "[甲]1 ： 走 吧 。 | 乙 ： [你/PN]1 先 走 。"
          - skips: "[甲]1 ： [你/PN]2 先 走 。 | 乙 ： 好 。"
      label_and_you:
        anaphor: [plain_text, is_speaker]
        antecedent: [second_person, singular, voiced]
        pair: [was_addressee, adjacent]
        examples:
          - links: "甲 ： [你/PN]1 去 吗 ？ | [乙]1 ： 去 。"
          - skips: "甲 ： [我/PN]1 要 去 。 | [乙]2 ： 好 。"
  chinese_head: {require: [network_is_sure]}
  discourse: {require: [network_is_sure]}
  exact_string: {require: [network_is_sure], order: nearest}
  precise_constructs:
    require: [network_is_sure]
    rules: {apposition: null}

  rank_names:
    order: {best: link}
    rules:
      best_link: {sees: all, anaphor: [name], pair: [likely_link]}
  rank_nominals:
    order: {best: link}
    rules:
      best_link: {sees: all, anaphor: [nominal], pair: [likely_link]}
  rank_pronouns:
    order: {best: link}
    rules:
      best_link: {sees: all, anaphor: [pronoun], pair: [likely_link]}
  merge_entities:
    order: {best: entity_link}
    rules:
      best_entity: {sees: all, anaphor: [not is_gap, not is_quotation], pair: [likely_entity]}

  # What a reader expects of plain text, where the learned sieves have left a name or a pronoun alone.
  leftover_names:
    order: nearest
    rules:
      acronym:
        anaphor: [plain_text, not inner]
        antecedent: [not list, not inner]
        pair: [acronym, near]
        examples:
          - links: "[青山/ORG 师范/ORG 大学/ORG]1 很 美 ， 我 爱 [青师大/ORG]1"
          - skips: "[青山/ORG 师范/ORG 大学/ORG]1 挨着 [青医大/ORG]2"
      surname_and_title:
        anaphor: [plain_text, not inner]
        antecedent: [person_name, not list]
        pair: [addresses_name, near]
        examples:
          - links: "[王磊/PERSON]1 到 了 ， 大家 欢迎 [王/NR 先生/NN]1"
          - skips: "[王磊/PERSON]1 到 了 ， 大家 欢迎 [李/NR 先生/NN]2"
      the_body:
        anaphor: [plain_text, the_body, not inner]
        antecedent: [name, subject, not person_name, not list]
        pair: [adjacent]
        examples:
          - links: "[远航/ORG]1 (VP 发布 了 年报) 。 [该/DT 公司/NN]1 (VP 盈利 了) 。"
          - skips: "[王磊/PERSON]1 (VP 发布 了 年报) 。 [该/DT 公司/NN]2 (VP 盈利 了) 。"
  distant_names:  # beyond what the network reads at once
    order: nearest
    mentions: all
    rules:
      same_name:
        anaphor: [plain_text, proper_name, name, not one_char, not inner]
        antecedent: [name, not inner]
        pair: [same_text, not in_reach]
        examples:
          - links: "[王磊/PERSON]1 走 了 。 静 。 静 。 静 。 静 。 静 。 静 。 静 。 静 。 静 。 静 。 静 。 静 。 静 。 静 。 静 。 静 。 静 。 静 。 静 。 静 。 静 。 静 。 静 。 静 。 静 。 [王磊/PERSON]1 回来 了 。"
          - skips: "[王磊/PERSON] 走 了 。 [王磊/PERSON] 回来 了 。"
  leftover_pronouns:
    order: {best: entity_link}
    rules:
      best_entity: {sees: all, anaphor: [plain_text, he_she_it], antecedent: [not speech_role], pair: [possible_entity]}
  last_person:
    order: clause_by_clause
    rules:
      named:
        anaphor: [plain_text, he_or_she]
        antecedent: [person_name, not list, not inner]
        pair: [adjacent]
        examples:
          - links: "我 认识 [王磊/PERSON]1 。 [他/PN]1 很 忙 。"
          - skips: "我 认识 [王磊/PERSON]1 。 天 黑 了 。 [他/PN]2 没 来 。"

# The rankers see which rules of these sieves fire, whether or not they are in the pipeline.
evidence: [discourse, precise_constructs, strict_head_a, proper_head]

pipeline:
  - same_names
  - stated_names
  - quoted_speech
  - own_property
  - likely_aliases
  - written_speech
  - chinese_head
  - discourse
  - exact_string
  - precise_constructs
  - rank_names
  - rank_nominals
  - rank_pronouns
  - counted
  - merge_entities
  - rank_unwritten
  - predicate_nouns
  - leftover_names
  - distant_names
  - leftover_pronouns
  - last_person
