"""A pretrained BERT encoder that gives each character one vector from each of a few layers."""

import hashlib
from collections.abc import Iterator, Sequence
from itertools import groupby, islice
from pathlib import Path

import torch

from hansieve.errors import HansieveError
from hansieve.lexicon.folding import FOR_BERT
from hansieve.models.integer import use_integers

# The commits that the bundled models were trained on, which no later upload can change.
REVISIONS = {"google-bert/bert-base-chinese": "8f23c25b06e129b6c986331a13d8d025a92cf0ea"}
_VOCABULARIES = ("vocab.txt", "tokenizer.json")
WINDOW = 384  # characters that the encoder reads at once
MARGIN = 48  # of which this many at a cut edge are context only
_GPU_BATCH = 16  # windows; one is enough to keep a CPU busy


def has_bfloat16(device: str) -> bool:
    """Whether the hardware multiplies bfloat16 natively; emulation is slower than float32."""
    if device.startswith("cuda"):
        return bool(torch.cuda.is_bf16_supported())
    return bool(torch.cpu._is_avx512_bf16_supported())


class Encoder:
    def __init__(self, source: str, layers: Sequence[int], device: str = "cpu") -> None:
        """Load from a hub name or a folder, keeping only the layers up to the last one wanted."""
        import transformers  # training without an encoder does not need it

        if device.startswith("cuda") and not torch.cuda.is_available():
            raise HansieveError("PyTorch finds no CUDA device; use --device cpu")
        transformers.logging.set_verbosity_error()  # type: ignore[no-untyped-call]
        transformers.logging.disable_progress_bar()  # type: ignore[no-untyped-call]
        try:
            revision = REVISIONS.get(source, "main")
            place = _folder_of(source, revision) or source
            self._ids = transformers.AutoTokenizer.from_pretrained(place, revision=revision).get_vocab()
            model = transformers.AutoModel.from_pretrained(
                place,
                revision=revision,
                num_hidden_layers=max(layers),
                add_pooling_layer=False,
                use_safetensors=True,
            )
        except (OSError, ValueError, TypeError, RuntimeError) as error:
            cause = str(error).strip().partition("\n")[0]
            raise HansieveError(
                f"cannot load the encoder '{source}' ({cause}); "
                "check the network, set HF_ENDPOINT to a mirror, or name a folder with --encoder"
            ) from error
        self.layers = list(layers)
        self.checksum = _checksum(model)
        self.width = int(model.config.hidden_size)
        self._device = device
        if device == "cpu":
            use_integers(model.float())
        else:
            model.to(device, torch.bfloat16 if has_bfloat16(device) else torch.float32)
        self._model = model.eval()

    def read(self, chars: str) -> torch.Tensor:
        """Vectors shaped (characters, layers, width) for a text of any length."""
        windows = sorted(_windows(len(chars)), key=lambda window: window[1] - window[0])
        vectors = torch.empty(len(chars), len(self.layers), self.width)
        size = 1 if self._device == "cpu" else _GPU_BATCH
        for _, alike in groupby(windows, lambda window: window[1] - window[0]):
            while batch := list(islice(alike, size)):
                read = self.read_batch([chars[low:high] for low, high, _ in batch])
                for (low, high, keep), window in zip(batch, read, strict=True):
                    vectors[low:high][keep] = window[keep]
        return vectors

    @torch.inference_mode()
    def read_batch(self, texts: Sequence[str]) -> torch.Tensor:
        """Vectors shaped (texts, characters, layers, width) for short texts of one length."""
        ids = torch.tensor([self._tokens(text) for text in texts], device=self._device)
        states = self._model(ids, output_hidden_states=True).hidden_states
        return torch.stack([states[layer][:, 1:-1] for layer in self.layers], dim=2).cpu()

    def _tokens(self, chars: str) -> list[int]:
        """One token a character, so that no alignment is needed afterwards."""
        tokens, in_word = ["[CLS]"], False
        for char in chars.translate(FOR_BERT):
            alphanumeric = char.isascii() and char.isalnum()
            tokens.append(f"##{char}" if alphanumeric and in_word else char)
            in_word = alphanumeric
        return [self._ids.get(token, self._ids["[UNK]"]) for token in [*tokens, "[SEP]"]]


def _folder_of(source: str, revision: str) -> Path | None:
    """The copy on disk, if there is one. An unreachable hub takes minutes to give up on."""
    from huggingface_hub import try_to_load_from_cache

    if Path(source).is_dir():
        return Path(source)
    weights = try_to_load_from_cache(source, "model.safetensors", revision=revision)
    vocabularies = (try_to_load_from_cache(source, name, revision=revision) for name in _VOCABULARIES)
    is_whole = isinstance(weights, str) and any(isinstance(each, str) for each in vocabularies)
    return Path(str(weights)).parent if is_whole else None


def _windows(length: int) -> Iterator[tuple[int, int, slice]]:
    """Equal overlapping windows, each with the slice of it to keep."""
    count = max(1, -(-(length - 2 * MARGIN) // (WINDOW - 2 * MARGIN)))
    cuts = [0, *(MARGIN + (length - 2 * MARGIN) * part // count for part in range(1, count)), length]
    for part in range(count):
        low, high = max(0, cuts[part] - MARGIN), min(length, cuts[part + 1] + MARGIN)
        yield low, high, slice(cuts[part] - low, cuts[part + 1] - low)


def _checksum(model: torch.nn.Module) -> str:
    digest = hashlib.sha256()
    for _, weights in sorted(model.named_parameters()):
        digest.update(weights.detach().float().contiguous().numpy().data)
    return digest.hexdigest()
