# Written by `hansieve tune`.
# On the tuning set: CoNLL F1 100.00, MUC 100.00
format: 1
extends: model/config.yaml
thresholds:
  t_c: 0.07
  t_hpu: 0.7
  t_spu: 0.6
  t_hpl: 0.02
  t_spl: 0.02
