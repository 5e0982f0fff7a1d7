import pytest

from flashcards.problems import FlashcardsError
from flashcards.settings import Settings, read_settings

FSRS_5 = (
    "0.40255, 1.18385, 3.173, 15.69105, 7.1949, 0.5345, 1.4604, 0.0046, 1.54575, 0.1192, "
    "1.01925, 1.9395, 0.11, 0.29605, 2.2698, 0.2315, 2.9898, 0.51655, 0.6621"
)


def read(text):
    return read_settings(text.encode(), "config.toml")


def test_every_setting_is_optional():
    assert read("") == (Settings(), [])


def test_each_setting_is_read():
    settings, problems = read(
        f"""\ufeffscheduler = "FSRS"
        new_per_day = 5
        day_starts_at = 6
        timezone = "Asia/Tokyo"
        leech_lapses = 3
        [fsrs]
        desired_retention = 0.85
        parameters = "{FSRS_5}"
        [decks."Stats/Week 1"]
        reviews_per_day = 7
        """
    )
    assert not problems
    assert settings.scheduler().name == "fsrs"
    assert (settings.new_limit.whole, settings.review_limit.by_deck) == (5, {"stats/week 1": 7})
    assert (settings.day_starts_at_hour, settings.leech_lapses) == (6, 3)
    assert (settings.desired_retention, len(settings.fsrs_parameters)) == (0.85, 19)


@pytest.mark.parametrize(
    ("text", "key", "line"),
    [
        ("# new_per_day\n\nnew_per_day = -1", "new_per_day", 3),
        ('new_per_day = "20"', "new_per_day", 1),
        ("new_per_day = true", "new_per_day", 1),
        ("leech_lapses = 3\nnew_per_dya = 3", "new_per_dya", 2),
        ('timezone = "Mars/Olympus"', "timezone", 1),
        ("\nscheduler = fsrs", "scheduler", 2),
        ("[fsrs]\nparameters = [1, 2]", "parameters", 2),
        ("[fsrs]\ndesired_retention = 90", "desired_retention", 2),
        ("new_per_day = 1\n[decks.a]\nnew_per_day = 1\n[decks.b]\nnew_per_day = 0.5", "decks.b", 5),
        ("decks = 3", "decks", 1),
    ],
)
def test_a_mistake_names_the_key_and_the_line(text, key, line):
    _, [problem] = read(text)
    assert key in problem.message
    assert problem.line == line


def test_nothing_is_studied_under_settings_that_were_not_meant(notes):
    notes.write(".flashcards/config.toml", 'scheduler = "fsrz"')
    with pytest.raises(FlashcardsError, match=r"config\.toml:1.*scheduler"):
        notes.open()
