# Written by `hansieve tune`.
# On the tuning set: CoNLL F1 60.69, MUC 66.28
# Cross-validated: CoNLL F1 60.43, MUC 66.07
format: 1
extends: untuned_paper
thresholds:
  t_c: 0.04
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
