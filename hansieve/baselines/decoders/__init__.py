"""The decoders. Each turns what is known of a document's pairs into links."""

from functools import partial

from hansieve.baselines.decoders import (
    agglomerative,
    bell_tree,
    best_cut,
    correlation,
    generative,
    laso,
    local,
)
from hansieve.baselines.parts import Decoder

META = "meta"  # it chooses among whole systems, so `Model` runs it
_LINEAR = ("log_linear", "svm")

DECODERS = {
    "closest_first": Decoder(local.closest_first),
    "best_first": Decoder(local.best_first),
    "transitive": Decoder(local.transitive),
    "entity_mention": Decoder(partial(bell_tree.decode, width=1), bell_tree.fit, _LINEAR),
    "bell_tree": Decoder(bell_tree.decode, bell_tree.fit, _LINEAR),
    "agglomerative": Decoder(agglomerative.decode, agglomerative.fit, _LINEAR),
    "correlation": Decoder(correlation.decode),
    "best_cut": Decoder(best_cut.decode, best_cut.fit),
    "laso": Decoder(laso.decode, laso.fit, (None,)),
    "haghighi_klein": Decoder(generative.decode, generative.fit, (None,)),
}
