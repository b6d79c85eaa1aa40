"""A chat in the usual form of roles and contents, as the text that somebody would type for it."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from hansieve.errors import HansieveError
from hansieve.lexicon import Lexicon
from hansieve.lexicon.folding import fold


class Chat(NamedTuple):
    text: str  # a turn a line, each after its speaker's label
    last: int  # where the last turn's content starts

    @classmethod
    def of(cls, messages: Sequence[Mapping[str, Any]]) -> "Chat":
        if isinstance(messages, str | Mapping) or not isinstance(messages, Sequence) or not messages:
            raise HansieveError(
                'a chat is a list of one or more messages, each like {"role": "user", "content": "…"}'
            )
        labels = Lexicon().pairs("chat_roles")
        turns = [_turn(message) for message in messages]
        text = "\n".join(labels.get(role.lower(), role) + fold(":") + content for role, content in turns)
        return cls(text, len(text) - len(turns[-1][1]))


def _turn(message: object) -> tuple[str, str]:
    match message:
        case {"role": str(role), "content": str(content)}:
            return role, content
        case {"role": str(role), "content": list(parts)}:  # of which only the texts are read
            texts = [part.get("text") if isinstance(part, Mapping) else part for part in parts]
            return role, "\n".join(text for text in texts if isinstance(text, str))
        case {"role": str(role), "content": None} | {"role": str(role), "tool_calls": _}:
            return role, ""
    raise HansieveError(f'a message is like {{"role": "user", "content": "…"}}, and not {message!r:.80}')
