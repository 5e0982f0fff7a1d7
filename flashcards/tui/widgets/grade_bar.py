"""The four grades, each with what it would do; before the reveal, the way to reveal."""

from functools import lru_cache

from textual.content import Content
from textual.events import Click
from textual.style import Style
from textual.widget import Widget

from flashcards.cards import Grade, ReviewKind
from flashcards.collection.grading import Outcomes
from flashcards.scheduling.day import span_in_brief
from flashcards.scheduling.scheduler import needs_repeat

_COLOURS = {
    Grade.AGAIN: "error",
    Grade.HARD: "warning",
    Grade.GOOD: "success",
    Grade.EASY: "primary",
}
_WIDEST_BUTTON = 17
_NARROWEST_NAMED_BUTTON = len("1 Again")


class GradeBar(Widget):
    ALLOW_SELECT = False

    def __init__(self) -> None:
        super().__init__()
        self._outcomes: Outcomes | None = None
        self._suggested: Grade | None = None
        self._prompt: tuple[str, str] | None = None

    def offer_reveal(self, label: str, key: str) -> None:
        self._outcomes, self._prompt = None, (label, key)
        self.refresh()

    def offer_grades(self, outcomes: Outcomes, suggested: Grade | None) -> None:
        self._outcomes, self._suggested = outcomes, suggested
        self.refresh()

    def render(self) -> Content:
        width = min(_WIDEST_BUTTON, (self.size.width + 1) // len(Grade) - 1)
        if self._outcomes:
            buttons = [self._grade_button(self._outcomes, grade, width) for grade in Grade]
        elif self._prompt:
            buttons = [_button(*self._prompt, "primary", 2 * width + 1, "reveal")]
        else:
            return Content()
        return Content("\n").join(Content(" ").join(line) for line in zip(*buttons, strict=True))

    async def on_click(self, click: Click) -> None:
        # The second half of a double click would land on the button that has just appeared.
        if click.chain == 1 and (action := click.style.meta.get("action")):
            await self.app.run_action(action, self.screen)

    def _grade_button(self, outcomes: Outcomes, grade: Grade, width: int) -> list[Content]:
        is_suggested = grade is self._suggested
        label, consequence = f"{grade.value} {grade.label}", _consequence(outcomes, grade)
        # The mark has to be there at any width, since the colours may not be.
        if is_suggested and len(label) + 4 <= width:
            label = f"› {label} ‹"
        elif is_suggested:
            consequence = f"›{consequence}‹"
        if width < _NARROWEST_NAMED_BUTTON:
            label = str(grade.value)
        look = _COLOURS[grade], width, f"grade({grade.value})"
        return _button(label, consequence, *look, strong=is_suggested)


def _consequence(outcomes: Outcomes, grade: Grade) -> str:
    if outcomes.kind is not ReviewKind.SCHEDULED and needs_repeat(grade):
        return "soon"
    schedule = outcomes.schedules[grade]
    if outcomes.kind is ReviewKind.CRAM or schedule is None:
        return "done"
    return span_in_brief(schedule.interval_days)


@lru_cache
def _button(
    label: str, detail: str, colour: str, width: int, action: str, *, strong: bool = False
) -> list[Content]:
    ground = f"on ${colour} {30 if strong else 12}%"
    lines = (label, f"bold $text-{colour} {ground}"), (detail, ground)
    link = Style.from_meta({"action": action})
    return [Content.styled(text.center(width), style).stylize(link) for text, style in lines]
