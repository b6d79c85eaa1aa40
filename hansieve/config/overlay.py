"""Lays one config file over what it extends."""

from typing import Any

from hansieve.config.origins import Origins
from hansieve.config.parser import KeyPath
from hansieve.errors import unknown


def overlay(base: dict[str, Any], own: dict[str, Any], origins: Origins) -> dict[str, Any]:
    """Mappings merge key by key and null drops a key; a list or a condition is replaced whole."""
    _check_removals(own, base, (), origins)
    for name in own.get("conditions") or {}:
        base.get("conditions", {}).pop(name, None)
    _forget_tuning(base, own)
    merged = _merged(base, {key: value for key, value in own.items() if value is not None})
    _keep_earlier_items(merged, base, own)
    _place_sieves(merged, own, origins)
    return merged


def _check_removals(own: dict[str, Any], inherited: dict[str, Any], where: KeyPath, origins: Origins) -> None:
    """`name: null` drops something inherited, so a misspelt name must not pass for done."""
    for key, value in own.items():
        if value is None and where:
            if len(origins.files) == 1:
                raise origins.error((*where, key), f"there is no '{key}' to drop; add `extends: fast`, say")
            origins.check_name((*where, key), "name to drop", key, inherited)
        elif isinstance(value, dict):
            below = inherited.get(key)
            _check_removals(value, below if isinstance(below, dict) else {}, (*where, key), origins)


def _merged(base: dict[str, Any], own: dict[str, Any]) -> dict[str, Any]:
    merged = dict(base)
    for key, value in own.items():
        if value is None:
            merged.pop(key, None)
        elif isinstance(value, dict):
            merged[key] = _merged(merged[key] if isinstance(merged.get(key), dict) else {}, value)
        else:
            merged[key] = value
    return merged


def _keep_earlier_items(merged: dict[str, Any], base: dict[str, Any], own: dict[str, Any]) -> None:
    """`add` extends a list as the extended files left it."""
    for part in ("lists", "tags"):
        for name, value in (own.get(part) or {}).items():
            if isinstance(value, dict) and (earlier := base.get(part, {}).get(name)) is not None:
                added = value.get("add") or []
                is_whole = isinstance(earlier, list)
                merged[part][name] = earlier + added if is_whole else {"add": earlier.get("add", []) + added}


def _forget_tuning(base: dict[str, Any], own: dict[str, Any]) -> None:
    """What a file sets or changes holds in every genre, whatever was tuned before it."""
    changed = {*(own.get("switches") or {}), *(own.get("thresholds") or {})}
    changed.update(f"{part}.{name}" for part in ("prune", "vetoes") for name in own.get(part) or {})
    for name, sieve in (own.get("sieves") or {}).items():
        rules = base["sieves"][name].get("rules") if sieve is None else sieve.get("rules")
        changed.update([name] * (sieve is None), (f"{name}.{rule}" for rule in rules or {}))
    for settings in (base, *base.get("genres", {}).values()):
        for part in ("thresholds", "switches"):
            settings[part] = {
                name: value for name, value in settings.get(part, {}).items() if name not in changed
            }


def _place_sieves(data: dict[str, Any], own: dict[str, Any], origins: Origins) -> None:
    """Bring the pipeline in line with the sieves that this file drops, adds or moves."""
    pipeline = data["pipeline"] = list(data.get("pipeline", []))
    for name, sieve in (own.get("sieves") or {}).items():
        if sieve is None:
            if name in pipeline and "pipeline" not in own:
                pipeline.remove(name)
            continue
        for side, offset in (("before", 0), ("after", 1)):
            if neighbour := sieve.get(side):
                pipeline[:] = [other for other in pipeline if other != name]
                origins.check_name(("sieves", name, side), "sieve of the pipeline", neighbour, pipeline)
                pipeline.insert(pipeline.index(neighbour) + offset, name)
        is_new = not any(name in (earlier.data.get("sieves") or {}) for _, earlier in origins.files[:-1])
        if is_new and name not in pipeline and "pipeline" not in own:
            advice = "give it `before:` or `after:` a sieve, or list it in `pipeline`"
            known = unknown("sieve", name, pipeline)
            raise origins.error(("sieves", name), f"{known} If it is new, {advice}")
