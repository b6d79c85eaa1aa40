# The features of a ranker whose file does not name them, in order. Stored models depend on this, so it never changes.
entities: >-
  built:size built:first built:kind=pronoun built:kind=name built:kind=nominal built:person=first built:person=second
  built:person=third built:number=singular built:number=plural built:marked_gender=male built:marked_gender=female
  built:gender=male built:gender=female built:animacy=animate built:animacy=inanimate suggested:size suggested:first
  suggested:kind=pronoun suggested:kind=name suggested:kind=nominal suggested:person=first suggested:person=second
  suggested:person=third suggested:number=singular suggested:number=plural suggested:marked_gender=male
  suggested:marked_gender=female suggested:gender=male suggested:gender=female suggested:animacy=animate
  suggested:animacy=inanimate
before_rules: network:logit network:unproposed
after_rules: >-
  holds:nested holds:copula holds:conjunct holds:subject holds:spoken_by holds:spoken_to distance:sentence
  distance:clause distance:turn distance:word distance:row same:sentence same:clause same:turn same:word same:row
  same:end next:sentence next:clause next:turn starts:after starts:inside match:text match:head match:head_position
  match:name match:first_word match:last_char match:speaker match:name_type match:person match:number match:gender
  match:animacy chars:covered chars:covers chars:all_covered chars:covers_all chars:suffix counted:head_pair
  counted:string_pair rate:head_pair rate:string_pair built:joined built:chance built:pooled_chance built:total_chance
  built:mean_logit built:best_logit built:earlier_mentions built:since_latest built:is_latest built:has_text
  built:has_head built:has_name suggested:joined suggested:chance suggested:pooled_chance suggested:total_chance
  suggested:mean_logit suggested:best_logit suggested:earlier_mentions suggested:since_latest suggested:is_latest
  suggested:has_text suggested:has_head suggested:has_name
