"""The least that a Textual app can do: one widget, which a key changes."""

from textual.app import App
from textual.widgets import Static


class Bare(App):
    presses = 0

    def compose(self):
        yield Static("Bare app")

    def on_key(self):
        self.presses += 1
        self.query_one(Static).update(f"Pressed {self.presses} times")


if __name__ == "__main__":
    Bare().run()
