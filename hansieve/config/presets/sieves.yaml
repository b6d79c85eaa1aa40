# Chen & Ng's ten sieves and their vetoes, before tuning. `paper` and `fast` both extend this file.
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

  discourse:
    order: nearest
    mentions: all
    rules:
      i_and_speaker:
        anaphor: [first_person, singular]
        pair: [spoken_by]
      you_and_addressee:
        anaphor: [second_person, singular]
        pair: [spoken_to]
      i_and_i:
        anaphor: [first_person, singular]
        antecedent: [first_person, singular]
        pair: [same_speaker]
      we_and_we:
        anaphor: [first_person, plural]
        antecedent: [first_person, plural]
        pair: [same_speaker, near]
      we_and_distant_we:
        anaphor: [first_person, plural]
        antecedent: [first_person, plural]
        pair: [same_speaker]
      you_and_you:
        anaphor: [second_person]
        antecedent: [second_person]
        pair: [same_speaker, same_addressee, same_number]
      i_and_you:
        anaphor: [first_person, singular]
        antecedent: [second_person, singular]
        pair: [was_addressee, was_speaker]
      you_and_i:
        anaphor: [second_person, singular]
        antecedent: [first_person, singular]
        pair: [was_speaker, was_addressee]
      i_and_name:
        anaphor: [first_person, singular]
        antecedent: [not pronoun]
        pair: [names_speaker]

  exact_string:
    rules:
      same_name:
        anaphor: [name]
        pair: [same_text]
      same_phrase:
        anaphor: [nominal, not one_word]
        pair: [same_text]
      same_noun:
        anaphor: [nominal, one_word, not modifier]
        antecedent: [not inner, not modifier]
        pair: [same_text]
      same_modifier:
        anaphor: [nominal, one_word, not inner]
        antecedent: [not inner]
        pair: [same_text]

  precise_constructs:
    rules:
      apposition:
        anaphor: [not name]
        pair: [apposition]
        exempt: [i_within_i]
        written: false
      same_conjuncts:
        anaphor: [list]
        antecedent: [list]
        pair: [same_conjuncts]
      short_form:
        anaphor: [not pronoun]
        antecedent: [name, not list]
        pair: [is_short_form]
      long_form:
        anaphor: [name, not list]
        antecedent: [name]
        pair: [has_short_form]
      acronym:
        antecedent: [not list]
        pair: [acronym]
      surname_and_title:
        antecedent: [person_name, not list]
        pair: [addresses_name]
      name_and_title:
        antecedent: [name, not list]
        pair: [titles_name]

  strict_head_a:
    rules:
      words_and_modifiers:
        anaphor: [not pronoun, not list, not one_word, not indefinite, not demonstrative]
        antecedent: [not list, not inner, not one_word]
        pair: [same_head, modifiers_known, no_contrast, words_known]
      demonstrative:
        anaphor: [not pronoun, not list, demonstrative]
        antecedent: [not list, not inner, not one_word]
        pair: [same_head, modifiers_known, no_contrast, words_known]
      bare_head:
        anaphor: [nominal, one_word, subject]
        antecedent: [not list, not inner]
        pair: [same_head, near]

  strict_head_b:
    rules:
      head_and_words:
        anaphor: [not pronoun, not list, not one_word, not indefinite]
        antecedent: [not list, not inner]
        pair: [same_head, no_contrast, words_known]

  strict_head_c:
    rules:
      head_and_modifiers:
        anaphor: [not pronoun, not list, demonstrative]
        antecedent: [not list, not inner]
        pair: [same_head, no_contrast, modifiers_known]

  proper_head:
    rules:
      same_person:
        anaphor: [person_name, not list]
        antecedent: [not list]
        pair: [same_name]
      same_proper_head:
        anaphor: [name, not list, not indefinite, not one_char]
        antecedent: [name, not list, not indefinite]
        pair: [same_name, numerals_known, no_contrast, places_known]

  pronouns:
    order: clause_by_clause
    rules:
      reflexive:
        anaphor: [reflexive]
        pair: [clause_subject]
      repeated:
        anaphor: [third_person, not possessive_qi]
        pair: [same_text, adjacent]
      named:
        anaphor: [third_person, animate]
        antecedent: [person_name, not modifier]
        pair: [near, number_fits, gender_fits]
      personal:
        anaphor: [third_person, animate]
        antecedent: [animate, subject, not speech_role, not vague_pronoun]
        pair: [near, person_fits, number_fits, gender_fits]
      personal_object:
        anaphor: [third_person, animate]
        antecedent: [animate, not modifier, not speech_role, not vague_pronoun]
        pair: [adjacent, person_fits, number_fits, gender_fits]
      it:
        anaphor: [third_person, inanimate]
        antecedent: [subject, not animate, not time, not vague_pronoun]
        pair: [adjacent, number_fits]
      its:
        anaphor: [possessive_qi]
        antecedent: [subject, not time, not speech_role, not vague_pronoun]
        pair: [adjacent]
      they:
        anaphor: [third_person, plural]
        antecedent: [subject, not inanimate, not singular, not pronoun, not time]
        pair: [adjacent]
      both:
        anaphor: [pair_pronoun]
        antecedent: [list]
        pair: [near]
      here:
        anaphor: [place_pronoun]
        antecedent: [place_name, not modifier]
        pair: [adjacent]
      same_pronoun:
        anaphor: [pronoun, not vague_pronoun, not reflexive, not possessive_qi]
        pair: [same_text, near]

  lexical_pair:
    rules:
      likely_strings: {pair: [likely_strings]}
      likely_heads:
        anaphor: [not list]
        antecedent: [not list]
        pair: [likely_heads]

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
