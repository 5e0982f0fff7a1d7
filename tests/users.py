"""The environment of a user who has never run flashcards, on any system."""


def own_folders_in(folder):
    """What makes platformdirs put the program's cache, data and state under a folder."""
    unix = {f"XDG_{kind}_HOME": str(folder / kind.lower()) for kind in ("CACHE", "DATA", "STATE")}
    return unix | {"WIN_PD_OVERRIDE_LOCAL_APPDATA": str(folder / "local")}


def new_user(home):
    return {"HOME": str(home), "USERPROFILE": str(home), **own_folders_in(home)}
