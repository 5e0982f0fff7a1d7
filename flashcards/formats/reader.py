"""From a file's bytes to its cards."""

from flashcards.cards import Entry
from flashcards.formats.kinds import YAML_ENDINGS
from flashcards.formats.reading import Reading
from flashcards.formats.vault import Vault
from flashcards.problems import Problem

__all__ = ["Reading", "explain_no_cards", "read_deck"]
_NO_SETTINGS = Vault()


def read_deck(path: str, data: bytes, vault: Vault = _NO_SETTINGS) -> Reading:
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError:
        return Reading([], [Problem(path, 1, "error", "not-utf-8", "this file is not UTF-8")])
    deck = path.rpartition(".")[0]
    entries = []
    if path.lower().endswith(YAML_ENDINGS):
        import yaml

        try:
            document = yaml.load(text, yaml.CBaseLoader)
        except yaml.YAMLError as error:
            return Reading([], [Problem(path, 1, "error", "broken-yaml", str(error))])
        if isinstance(document, dict):
            deck, document = document.get("deck", deck), document.get("cards")
        for card in document if isinstance(document, list) else ():
            if isinstance(card, str) and " || " in card:
                card = dict(zip(("question", "answer"), card.split(" || "), strict=False))
            if isinstance(card, dict) and "question" in card and "answer" in card:
                sides = str(card["question"]), str(card["answer"])
                entries.append(Entry(*sides, deck, 1, label=card.get("id", "")))
        return Reading(entries, [])
    for number, line in enumerate(text.splitlines(), 1):
        if "#flashcards/" in line:
            deck = line.partition("#flashcards/")[2].strip()
        for separator in (" || ", " ||| "):
            front, found, back = line.partition(separator)
            if found:
                both = separator == " ||| "
                entries.append(Entry(front.strip(), back.strip(), deck, number, both_ways=both))
    return Reading(entries, [])


def explain_no_cards(path: str, data: bytes, vault: Vault = _NO_SETTINGS) -> Problem:
    return Problem(path, 1, "warning", "no-cards", "no cards here", "Write: question || answer")
