"""A JSON file: an array with a document an element, or one object."""

import json
from collections.abc import Iterable, Iterator

from hansieve.errors import HansieveError, RecordError, located
from hansieve.formats.jsonl import TEXT_FIELD, JsonRecord, line_of


class ElementRecord(JsonRecord):
    """Its `line` is its place in the array, all of which may be on one line."""

    def error(self, problem: str, lines_down: int = 0) -> HansieveError:
        return RecordError(f"{self.source}: element {self.line}: {problem}")


def read(lines: Iterable[str], source: str, text_field: str = TEXT_FIELD) -> Iterator[ElementRecord]:
    advice = "give one array of objects, or one object a line; for prose, say --from text"
    try:
        value = json.loads("".join(lines).rstrip() or "[]")
    except json.JSONDecodeError as error:
        raise located(source, error.lineno, f"not valid JSON ({error.msg}); {advice}") from None
    except (ValueError, RecursionError):
        raise located(source, None, f"the JSON is nested too deeply or too long; {advice}") from None
    for number, element in enumerate(value if isinstance(value, list) else [value], 1):
        fields = {text_field: element} if isinstance(element, str) else element
        # Half an emoji stays an escape, or it would pass for an undecodable byte.
        line = line_of(fields).encode(errors="backslashreplace").decode()
        yield ElementRecord(source, number, line, text_field)
