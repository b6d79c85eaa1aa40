"""A trained system: from a case to the engine's own kind of links, and to and from a file."""

from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import msgspec
import numpy as np

from hansieve.archive import Archive, Array
from hansieve.baselines.cases import Case
from hansieve.baselines.decoders import DECODERS, META, meta
from hansieve.baselines.features import Describer
from hansieve.baselines.features.anaphoricity import anaphoricities
from hansieve.baselines.learners import LEARNERS
from hansieve.baselines.parts import Evidence
from hansieve.baselines.schema import System
from hansieve.baselines.stored import Parameters, flattened, nested
from hansieve.errors import located
from hansieve.sieves.linkage import Linkage
from hansieve.sieves.rules import Rule, Sieve
from hansieve.sieves.state import Edge
from hansieve.sieves.vetoes import Vetoes

_PRESETS_EDITION = 2
_FIRST_PRESETS = {
    "paper": "tuned_sieves"
}  # what a name stood for when a model without an edition was trained


@dataclass(frozen=True)
class Model:
    system: System
    parameters: Parameters  # of the `features`, the `learner`, the `decoder` and the anaphoricity `filter`
    members: tuple["Model", ...] = ()

    @cached_property
    def describer(self) -> Describer:
        return Describer(self.system.features, self.parameters["features"])

    def evidence(self, case: Case) -> Evidence:
        return Evidence(case, self.describer, self._scores)

    def _scores(self, evidence: Evidence) -> Array:
        return LEARNERS[str(self.system.learner)].score(self.parameters.get("learner", {}), evidence)

    def link(self, evidence: Evidence) -> Linkage:
        case, system = evidence.case, self.system
        # Results name the sieve and rule of each link; here those are the decoder and the learner.
        rule = Rule(f"{system.decoder}.{system.learner or system.decoder}", (), (), ())
        sieve = Sieve(system.decoder, (rule,), first_mentions_only=False, order="nearest")
        state = Linkage(case.mentions, replace(case.rulebook, sieves=(sieve,)), case.rankers)
        if not len(case):
            return state
        if system.decoder == META:
            return meta.choose(self.parameters["decoder"], evidence, self.proposals(case))
        links = DECODERS[system.decoder].decode(
            self.parameters.get("decoder", {}), evidence, system.threshold
        )
        is_open = np.ones(case.size, bool)
        if system.anaphoricity_filter is not None:
            is_open = anaphoricities(self.parameters["filter"], case) >= system.anaphoricity_filter
        vetoes = Vetoes(state) if system.vetoes else None
        for anaphor, antecedent, confidence in zip(*(column.tolist() for column in links), strict=True):
            if is_open[anaphor] and not (vetoes and vetoes.objecting(anaphor, antecedent)):
                state.link(Edge(anaphor, antecedent, rule.name, confidence))
                is_open[anaphor] = False
        return state

    def proposals(self, case: Case) -> list[Linkage]:
        return [member.link(member.evidence(case)) for member in self.members]

    def save(self, path: Path) -> None:
        models = (self, *self.members)
        arrays = flattened({str(number): model.parameters for number, model in enumerate(models)})
        systems = msgspec.to_builtins([model.system for model in models])
        Archive({"systems": systems, "presets": _PRESETS_EDITION}, arrays).save(path)

    @classmethod
    def load(cls, path: Path) -> "Model":
        archive = Archive.load(path)
        try:
            systems, parameters = (
                msgspec.convert(archive.header["systems"], list[System]),
                nested(archive.arrays),
            )
            own, *members = (cls(system, parameters[str(number)]) for number, system in enumerate(systems))
        except (KeyError, ValueError) as error:
            raise located(path, None, "this is not a baseline's model; train it again") from error
        return replace(own, members=tuple(members))


def renamed_presets(path: Path) -> dict[str, str]:
    """A model's weights suit only the mentions and rules that it was trained on, whatever their name."""
    return {} if "presets" in Archive.load(path).header else _FIRST_PRESETS
