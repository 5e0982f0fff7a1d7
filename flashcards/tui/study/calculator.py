"""The calculator beside the card. It is loaded only when it is first asked for."""

from typing import TYPE_CHECKING

from flashcards.collection.session import Study
from flashcards.tui.page import Page

if TYPE_CHECKING:
    from flashcards.tui.calculator.panel import CalculatorPanel


class SideCalculator:
    def __init__(self, page: Page, study: Study) -> None:
        self._page, self._study = page, study
        self._panel: CalculatorPanel | None = None

    @property
    def is_open(self) -> bool:
        return self._panel is not None and self._panel.display

    @property
    def has_focus(self) -> bool:
        return self._panel is not None and self._panel.has_focus_within

    async def open(self) -> None:
        if self._panel is None:
            from flashcards.tui.calculator.panel import CalculatorPanel

            self._panel = CalculatorPanel.for_collection(self._study.collection)
            await self._page.mount(self._panel.add_class("beside-card"), after="#desk")
        self._panel.display = True
        self.follow()
        self._panel.focus_matrix()

    def close(self) -> None:
        if self._panel:
            self._panel.display = False

    def follow(self) -> None:
        """Work with the formula of the card in view."""
        if self._panel and self.is_open:
            self._panel.follow(self._study.current, revealed=self._study.is_revealed)
