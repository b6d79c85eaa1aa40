"""The bundled lexicon with a config's `lists`, `tags` and `patterns` laid over it."""

from collections.abc import Collection, Iterable

from hansieve.config.loader import LoadedConfig
from hansieve.config.patterns import compile_replacement
from hansieve.config.schema import Addition
from hansieve.errors import unknown
from hansieve.lexicon import Lexicon, WordLists, bundled
from hansieve.lexicon.folding import fold


def lexicon_of(loaded: LoadedConfig) -> Lexicon:
    config, origins = loaded.config, loaded.origins
    _check_lists(loaded)
    tags = dict(Lexicon().tags)
    for name, own in config.tags.items():
        origins.check_name(("tags", name), "class of tags", name, tags)
        tags[name] = tuple(dict.fromkeys(_items(own, tags[name])))
        if not tags[name]:
            raise origins.error(("tags", name), f"'{name}' needs at least one tag")
    patterns = {}
    for name, written in config.patterns.items():
        origins.check_name(("patterns", name), "pattern", name, bundled("patterns"))
        patterns[name] = compile_replacement(written, bundled("patterns")[name], ("patterns", name), origins)
    return Lexicon(word_lists(loaded), tags, patterns)


def word_lists(loaded: LoadedConfig) -> WordLists:
    lists = dict(Lexicon().lists)
    for name, own in loaded.config.lists.items():
        lists[name] = frozenset(map(fold, _items(own, lists.get(name, ()))))
    return lists


def _items(own: list[str] | Addition, inherited: Collection[str]) -> Iterable[str]:
    return [*inherited, *own.add] if isinstance(own, Addition) else own


def _check_lists(loaded: LoadedConfig) -> None:
    """A list that nothing reads is a misspelt one."""
    files = [file.data for _, file in loaded.origins.files]
    conditions = [spec for data in files for spec in (data.get("conditions") or {}).values()]
    read = {*bundled("words"), *(spec["in_list"] for spec in conditions if spec and spec.get("in_list"))}
    for name in loaded.config.lists:
        if name not in read:
            advice = "If it is a list of your own, name it in a condition's `in_list`"
            raise loaded.origins.error(("lists", name), f"{unknown('word list', name, read)} {advice}")
