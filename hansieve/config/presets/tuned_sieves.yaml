# `sieves`, as `hansieve tune` left it. The baselines take their mentions and rules from here, so it stays as it is.
format: 1
extends: sieves
thresholds:
  t_c: 0.04
  t_hpu: 0.7
  t_spu: 0.6
  t_hpl: 0
  t_spl: 0.01
switches:
  prune.numeric: 'off'
  prune.generic: 'off'
  precise_constructs.long_form: 'off'
  pronouns.personal: 'off'
  pronouns.they: 'off'
  pronouns.both: 'off'
genres:
  mz:
    thresholds:
      t_c: 0.01
      t_hpl: 0.02
  nw:
    thresholds:
      t_c: 0.01
  tc:
    thresholds:
      t_spu: 0.5
  wb:
    thresholds:
      t_c: 0.02
      t_spl: 0.04
