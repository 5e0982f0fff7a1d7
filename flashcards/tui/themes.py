"""The themes on offer, and the memory of which theme was chosen."""

import os
from contextlib import suppress

from textual.theme import BUILTIN_THEMES, Theme

from flashcards.user_dirs import state_folder

DARK = Theme(
    name="flashcards-dark",
    primary="#7aa2f7",
    secondary="#7dcfff",
    accent="#e0af68",
    success="#9ece6a",
    warning="#e0af68",
    error="#f7768e",
    foreground="#d5d9e6",
    background="#16181f",
    surface="#20232e",
    panel="#2b2f3d",
)
LIGHT = Theme(
    name="flashcards-light",
    primary="#2e5cb8",
    secondary="#0f7490",
    accent="#a85d00",
    success="#2f7d32",
    warning="#a85d00",
    error="#c0334d",
    foreground="#24272f",
    background="#fbfaf7",
    surface="#efede7",
    panel="#e0ddd4",
    dark=False,
)
# Sixteen colours cannot be blended, which hides text on a tint, so the ANSI themes are left out.
THEMES = {
    theme.name: theme
    for theme in (*BUILTIN_THEMES.values(), DARK, LIGHT)
    if "ansi" not in theme.name
}


def remembered_theme() -> str:
    """The last choice, else light or dark as the terminal says that it is."""
    with suppress(OSError, ValueError):
        if (name := (state_folder() / "theme").read_text(encoding="utf-8")) in THEMES:
            return name
    has_white_background = os.environ.get("COLORFGBG", "").endswith((";7", ";15"))
    return (LIGHT if has_white_background else DARK).name


def remember_theme(name: str) -> None:
    with suppress(OSError):
        state_folder().mkdir(parents=True, exist_ok=True)
        (state_folder() / "theme").write_text(name, encoding="utf-8")
