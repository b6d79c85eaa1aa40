"""Finds and loads the parts of a model. A part is read when it is first needed."""

from collections.abc import Callable, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from hansieve.archive import Archive, Array
from hansieve.document import EVERYDAY
from hansieve.errors import HansieveError, requiring
from hansieve.lexicon.tables import Counts
from hansieve.models.calibration import Calibration
from hansieve.models.everyday.advised import AdvisedNetwork, can_advise
from hansieve.models.everyday.network import EverydayNetwork
from hansieve.models.genres import GenreGuesser
from hansieve.models.names import NameTagger
from hansieve.models.network import Network
from hansieve.models.scorer import Scorer
from hansieve.models.vocabulary import Vocabulary

if TYPE_CHECKING:
    from hansieve.models.encoder import Encoder

BUNDLED = Path(__file__).with_name("bundled")
ADVISER = "adviser"  # the part's name in a folder that keeps it for `ontonotes` alone


class Models:
    """A part comes from the first folder that has it, so a user's folder may hold only what differs."""

    def __init__(self, folders: Sequence[Path], encoder: str = "", device: str = "cpu") -> None:
        self.folders = [*folders, BUNDLED / "common"]
        self.encoder_source = encoder
        self.device = device
        self.encode: Callable[[str], Array] | None = None
        self._scorers: dict[str, Scorer] = {}

    def __reduce__(self) -> tuple[type["Models"], tuple[Sequence[Path], str, str]]:
        """Another process loads the parts for itself."""
        return Models, (self.folders[:-1], self.encoder_source, self.device)

    def has(self, part: str) -> bool:
        return part in self._scorers or any((folder / f"{part}.npz").is_file() for folder in self.folders)

    def path(self, part: str) -> Path:
        for folder in self.folders:
            if (path := folder / f"{part}.npz").is_file():
                return path
        raise HansieveError(
            f"the config uses '{part}', which its model lacks; extend the preset `fast`, or train it"
        )

    @cached_property
    def counts(self) -> Counts:
        return Counts(Archive.load(self.path("counts")))

    @cached_property
    def name_tagger(self) -> NameTagger:
        return NameTagger(Archive.load(self.path("names")))

    @cached_property
    def genre_guesser(self) -> GenreGuesser:
        return GenreGuesser(Archive.load(self.path("genres")))

    @cached_property
    def calibration(self) -> Calibration:
        return Calibration(Archive.load(self.path("calibration")).header)

    @cached_property
    def vocabulary(self) -> Vocabulary:
        return Vocabulary(Archive.load(self.path("vocabulary")))

    @cached_property
    def network(self) -> Network:
        archive = Archive.load(self.path("network"))
        if adviser := self.adviser():
            return AdvisedNetwork.of_both(archive, adviser, self.vocabulary, self._encode_for(archive))
        return Network.of(archive, self.vocabulary, self._encode_for(archive))

    def adviser(self) -> Archive | None:
        """An everyday network beside the character network, if it has learned a corpus's genres too."""
        paths = (self.path("network").with_name(f"{part}.npz") for part in (ADVISER, EVERYDAY))
        return next(filter(can_advise, (Archive.load(path) for path in paths if path.is_file())), None)

    @cached_property
    def everyday_network(self) -> Network:
        archive = Archive.load(self.path(EVERYDAY))
        return EverydayNetwork.of(archive, self.vocabulary, self._encode_for(archive))

    @cached_property
    def knows_everyday(self) -> bool:
        """False for a model that was trained on a corpus of its own, even if what it extends does."""
        return (self.folders[0] / f"{EVERYDAY}.npz").is_file()

    @cached_property
    def _everyday_calibration(self) -> Calibration:
        return Calibration(Archive.load(self.path(f"{EVERYDAY}_calibration")).header)

    def calibration_for(self, genre: str) -> Calibration:
        return self._everyday_calibration if genre == EVERYDAY else self.calibration

    def _encode_for(self, network: Archive) -> Callable[[str], Array] | None:
        if (wanted := network.header.get("encoder")) and self.encode is None:
            encoder = self.encoder(wanted["layers"])
            if encoder.checksum != wanted["checksum"]:
                problem = f"the encoder '{self.encoder_source}' is not the one that this model was trained on"
                raise HansieveError(
                    f"{problem} (its checksum differs); name that one with --encoder, or train again"
                )
            self.encode = encoder.read
        return self.encode if wanted else None

    def encoder(self, layers: Sequence[int], source: str | None = None) -> "Encoder":
        if not (source := source or self.encoder_source):
            raise HansieveError(
                "this needs a pretrained encoder; name one with `encoder:`, --encoder or --teacher"
            )
        with requiring("accurate"):
            from hansieve.models.encoder import Encoder

            return Encoder(source, layers, self.device)

    def scorer(self, part: str) -> Scorer:
        if part not in self._scorers:
            self._scorers[part] = Scorer(Archive.load(self.path(part)))
        return self._scorers[part]
