"""Walks a config file beside the schema, so that a fault gets its line and the nearest valid name."""

from functools import cache
from typing import Annotated, Any

import msgspec
from msgspec import inspect

from hansieve.config.origins import Origins
from hansieve.config.parser import KeyPath
from hansieve.config.schema import Config

_SHAPES: dict[type, str] = {
    inspect.StructType: "a mapping of keys to values",
    inspect.DictType: "a mapping of names to values",
    inspect.ListType: "a list, such as [a, b]",
}
_SCALARS: dict[type, tuple[Any, str]] = {
    inspect.StrType: (str, "a single value"),
    inspect.BoolType: (bool, "true or false"),
    inspect.IntType: (Annotated[int, msgspec.Meta(ge=0)], "a whole number"),
    inspect.FloatType: (Annotated[float, msgspec.Meta(ge=0, le=1)], "a number from 0 to 1"),
}


@cache
def _schema(shape: type) -> inspect.Type:
    return inspect.type_info(shape)


def check_file(data: dict[str, Any], origins: Origins, shape: type = Config) -> None:
    _check(data, _schema(shape), (), origins)


def _check(value: Any, expected: inspect.Type, where: KeyPath, origins: Origins) -> None:
    if value is None and not any(isinstance(key, int) for key in where):
        return  # it drops what is inherited
    options = expected.types if isinstance(expected, inspect.UnionType) else (expected,)
    if not any(_fits(value, option, where, origins) for option in options):
        shape = _SHAPES.get(type(options[0])) or _SCALARS.get(type(options[0]), (str, "a single value"))[1]
        name = f"each item of `{where[-2]}`" if isinstance(where[-1], int) else f"`{where[-1]}`"
        found = f", not '{value}'" if isinstance(value, str) else ""
        raise origins.error(where, f"{name} must be {shape}{found}")


def _fits(value: Any, option: inspect.Type, where: KeyPath, origins: Origins) -> bool:
    """Whether the value has this option's shape. If it has, a fault inside it is raised."""
    match value, option:
        case dict(), inspect.StructType():
            fields = {each.encode_name: each.type for each in option.fields}
            for key, item in value.items():
                origins.check_name((*where, key), "key", key, fields)
                _check(item, fields[key], (*where, key), origins)
        case dict(), inspect.DictType():
            for key, item in value.items():
                _check(item, option.value_type, (*where, key), origins)
        case list(), inspect.ListType():
            for number, item in enumerate(value):
                _check(item, option.item_type, (*where, number), origins)
        case str(), inspect.LiteralType():
            origins.check_name(where, "value", value, option.values)
        case str(), _ if type(option) in _SCALARS:
            try:
                msgspec.convert(value, _SCALARS[type(option)][0], strict=False)
            except msgspec.ValidationError:
                return False
        case _:
            return False
    return True
