"""The key on a page. Every answer is a link, so the address alone holds a visitor's answers."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from urllib.parse import urlencode

from flask import request
from markupsafe import Markup

from leafkey.botany.characters import CHARACTERS, UNKNOWN, Option, Question
from leafkey.presentation.character_drawings import state_svg


def requested_answers() -> dict[str, str]:
    """The answers in the request's address, in the order given. Anything else there is ignored."""
    return {
        name: state
        for name, state in request.args.items()
        if name in CHARACTERS and state in (*CHARACTERS[name].states, UNKNOWN)
    }


def state_drawing(character: str, state: str) -> Markup:
    """A state's drawing, as inline SVG."""
    return Markup(state_svg(character, state))


@dataclass(frozen=True)
class KeyStep:
    """A visitor's place in the key: what they have answered, and what is asked next."""

    question: Question | None
    answers: Mapping[str, str]
    others: Mapping[str, str] = field(default_factory=dict)
    """The address's other fields, which every link keeps."""
    decided_by: tuple[str, ...] = ()

    @property
    def given(self) -> list[tuple[Question, Option]]:
        """Each answer so far, with its question."""
        return [(Question(name), Option(state, name)) for name, state in self.answers.items()]

    def link(self, changes: Mapping[str, str] | None = None) -> str:
        """The query string with some fields changed. An empty value takes a field out."""
        fields = {**self.others, **self.answers, **(changes or {})}
        return "?" + urlencode({name: value for name, value in fields.items() if value})

    @property
    def restart(self) -> str:
        """The query string with no answers."""
        return self.link(dict.fromkeys(self.answers, ""))
