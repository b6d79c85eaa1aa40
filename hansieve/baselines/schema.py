"""The shape of a system file."""

from msgspec import field

from hansieve.config.schema import FORMAT, Probability, Section

SEMI_SUPERVISED = ("self_training", "co_training", "one_view_co_training", "em")


class System(Section, kw_only=True, omit_defaults=False):
    format: int = FORMAT
    mentions: str = "tuned_sieves"  # the config whose mentions, conditions, rules and vetoes are used
    instances: str = "all_pairs"
    features: list[str] = field(default_factory=list)
    learner: str | None = None
    decoder: str = ""
    members: list[str] = field(default_factory=list)  # the systems that `meta` chooses among
    vetoes: bool = False
    threshold: Probability = 0.5
    anaphoricity_filter: Probability | None = None
    documents: int | None = None  # train on at most this many
    labelled: Probability = 0.1  # the share of the answers that a weakly supervised learner is shown
    model: str | None = None

    @property
    def is_supervised(self) -> bool:
        return self.decoder != "haghighi_klein"

    def shown(self, documents: int) -> int:
        """Of so many training documents, how many have chains that any part may read."""
        return max(1, round(self.labelled * documents)) if self.learner in SEMI_SUPERVISED else documents
