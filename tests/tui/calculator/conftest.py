import pytest


@pytest.fixture
def shown():
    """The text on an app's screen."""

    def text_of(app):
        return "\n".join(strip.text for strip in app.screen._compositor.render_strips())

    return text_of


@pytest.fixture(autouse=True)
def no_animation(monkeypatch):
    monkeypatch.setattr("textual.constants.TEXTUAL_ANIMATIONS", "none")
