"""What every dialog shares: a box over the page, and acting once it has closed."""

from collections.abc import Callable

from textual.screen import ModalScreen

from flashcards.problems import FlashcardsError


class Dialog(ModalScreen[None]):
    def __init__(self) -> None:
        super().__init__(classes="dialog")

    def close_then(self, act: Callable[[], object]) -> None:
        """In that order, since acting may open or close another screen."""
        app = self.app

        def act_or_say_why_not() -> None:
            try:
                act()
            except FlashcardsError as error:
                app.notify(str(error), severity="error")

        self.dismiss()
        app.call_later(act_or_say_why_not)
