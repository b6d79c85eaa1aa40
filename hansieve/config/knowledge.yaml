# How the user's knowledge wins. These rules join a config only when there is knowledge to apply.
# Their sieves heed no veto but these, and no filter prunes a `known_mention`.

conditions:
  known_mention:       {attr: known}
  known_at_all:        {attr: known_term}
  known_contradicted:  {attr: contradicted}
  known_pronoun:       {attr: kind, in: [pronoun]}
  known_person:        {attr: known_class, in: [person]}
  known_thing:         {attr: known_class, in: [thing]}
  known_name:          {attr: known_class}
  known_same_text:     {same: text}
  known_inanimate:     {attr: marked_animacy, in: [inanimate]}
  known_gendered:      {attr: marked_gender}
  known_has_gender:    {attr: known_gender}
  known_has_type:      {attr: known_type}
  known_has_entry:     {attr: known_entry}
  known_has_rivals:    {attr: known_rivals}
  known_speaks:        {attr: known_speaker}
  known_same_entity:   {same: known_entity}
  known_description:   {relation: describes}
  known_rival:         {shares: known_as, with: known_rivals}
  known_other_entry:   {differ: known_entry}
  known_other_gender:  {differ: known_gender, with: marked_gender}
  known_other_type:    {differ: known_type}
  known_other_speaker: {differ: known_speaker}

extract: [known]

prune:
  known_otherwise: {mention: [known_contradicted]}

# Few mentions are `known_at_all`, and rules that start alike share the work of finding them.
vetoes:
  known_apart:
    anaphor: [known_at_all, known_has_rivals]
    antecedent: [known_at_all, known_has_rivals]
    pair: [known_rival]
  known_names:
    anaphor: [known_at_all, known_has_entry]
    antecedent: [known_at_all, known_has_entry]
    pair: [known_other_entry]
  known_gender:
    anaphor: [known_at_all, known_has_gender]
    antecedent: [known_gendered]
    pair: [known_other_gender]
  known_type:
    anaphor: [known_at_all, known_has_type]
    antecedent: [known_at_all, known_has_type]
    pair: [known_other_type]
  known_speaker:
    anaphor: [known_at_all, known_speaks]
    antecedent: [known_at_all, known_speaks]
    pair: [known_other_speaker]
  known_person_is_no_it:
    anaphor: [known_at_all, known_person]
    antecedent: [known_pronoun, known_inanimate]
  known_thing_is_no_he:
    anaphor: [known_at_all, known_thing]
    antecedent: [known_pronoun, known_gendered]

sieves:
  knowledge:
    order: nearest
    mentions: all
    rules:
      speaker:
        anaphor: [known_at_all, known_speaks, known_pronoun]
        antecedent: [known_at_all]
        pair: [known_same_entity]
        confidence: 1
      same_name:
        anaphor: [known_at_all]
        antecedent: [known_at_all]
        pair: [known_same_entity]
        confidence: 1

  # Pronouns may find a name through the longer phrase around it, but the user's span is the one written.
  # Joined any earlier, a doubtful phrase would speak for the name, as the first mention of their entity.
  known_phrases:
    order: nearest
    mentions: all
    rules:
      description:
        antecedent: [known_at_all]
        pair: [known_description]
        confidence: 1
        written: false
      repeated_name:  # the models may not see a name where the user's tagger did
        anaphor: [known_at_all, known_name]
        antecedent: [known_at_all, known_name]
        pair: [known_same_text]

# The config's own pipeline goes between these two.
pipeline: [knowledge, known_phrases]
