"""Everything learned about a pair of mentions is a score, which a rule can threshold or a sieve rank by."""

from hansieve.sieves.scores import counted, ranked
from hansieve.sieves.scores.registry import PAIR_SCORES, pair_scores

__all__ = ["PAIR_SCORES", "counted", "pair_scores", "ranked"]
