"""What the user knows and the models do not.

`facts` is how it is stated, `terms` indexes it, `matches` finds it in a text, and `layers` makes the
document agree with it. Rules then read it as attributes, and `config/knowledge.yaml` holds those rules.
"""
