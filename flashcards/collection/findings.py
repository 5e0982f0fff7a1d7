"""Everything that is wrong or doubtful in a collection, and the user's answers to it."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import UTC, datetime
from typing import NamedTuple

from flashcards.collection.core import Collection
from flashcards.problems import FlashcardsError, Problem
from flashcards.storage.identity import digest
from flashcards.storage.search import files_under
from flashcards.text import counted, natural_order

DOUBTFUL_MATCH = "doubtful-match"


class Finding(NamedTuple):
    problem: Problem
    dismissal: str = ""  # if it can be dismissed, the name under which
    card_id: str = ""  # if it is a doubtful match, the card's id


def findings(collection: Collection) -> list[Finding]:
    """In file order. The first call after notes change checks their formulas."""
    _audit_changed_notes(collection)
    store, scope = collection.store, collection.scope
    of_files = [problem for problem in store.survey.problems if _concerns(problem.path, scope)]
    elsewhere = [
        *(_relative(collection, problem) for problem in of_files + store.journal_problems()),
        *collection.settings_problems,
        *collection.macros_and_problems[1],
    ]
    found = [*map(Finding, elsewhere), *_in_notes(collection), *_doubtful_matches(collection)]
    found += _in_examples(collection, found)
    if not found and collection.location.is_file and not collection.count():
        found = [Finding(problem) for problem in _why_no_cards(collection)]
    return sorted(found, key=lambda each: (natural_order(each.problem.path), each.problem.line))


def count_problems(found: Iterable[Finding]) -> int:
    """Notes only explain, so the app does not draw attention to them."""
    return sum(finding.problem.severity != "note" for finding in found)


def dismiss(collection: Collection, finding: Finding) -> None:
    from flashcards.collection.recording import recording
    from flashcards.storage.events import Dismissed

    if not finding.dismissal:
        raise FlashcardsError("only a warning about a formula can be dismissed.")
    with recording(collection) as recorder:
        recorder.add(Dismissed, finding=finding.dismissal)


def _concerns(path: str, scope: str) -> bool:
    return not scope or f"{path}/".startswith(f"{scope}/") or path.endswith(".json")


def _relative(collection: Collection, problem: Problem) -> Problem:
    return problem._replace(path=collection.relative(problem.path))


def _in_notes(collection: Collection) -> Iterator[Finding]:
    within = files_under(collection.scope)
    for *fields, dismissal in collection.index.read(
        f"""SELECT problems.path, line, severity, kind, message, remedy, finding
        FROM problems JOIN files ON files.id = file
        WHERE {within.sql} AND finding NOT IN (SELECT finding FROM dismissals)""",
        *within.parameters,
    ):
        yield Finding(_relative(collection, Problem(*fields)), dismissal)


def _in_examples(collection: Collection, found: list[Finding]) -> list[Finding]:
    """A file that already has an error, such as broken YAML, is not reported twice."""
    broken = {each.problem.path for each in found if each.problem.severity == "error"}
    files = [
        (path, text)
        for path, text in collection.deckless_yaml()
        if "examples" in text.lower() and path not in broken and _is_opened(collection, path)
    ]
    if not files:
        return []
    from flashcards.confusion.examples import read_examples

    return [Finding(problem) for file in files for problem in read_examples(*file)[1]]


def _is_opened(collection: Collection, relative_path: str) -> bool:
    if collection.location.is_file:
        return relative_path == collection.location.opened.name
    return not relative_path.startswith("../")


def _doubtful_matches(collection: Collection) -> Iterator[Finding]:
    where = collection.where()
    doubts = collection.index.read(
        f"""SELECT doubts.card, max(histories.reviews), changed_at
        FROM doubts JOIN histories ON histories.id = history
        WHERE EXISTS (SELECT 1 FROM cards WHERE row = doubts.card AND {where.sql})
        GROUP BY doubts.card""",
        *where.parameters,
    )
    cards = collection.cards_at([row for row, _, _ in doubts])
    for card, (_, reviews, changed_at) in zip(cards, doubts, strict=False):
        last = datetime.fromtimestamp(changed_at, UTC).date()
        message = (
            "this may be an edit of a card that is gone, whose history waits: "
            f"{counted(reviews, 'review')}, last changed on {last}"
        )
        remedy = (
            f"If it is, run `flashcards join {card.id}`. If not, `flashcards separate {card.id}`."
        )
        problem = Problem(card.path, card.entry.line, "warning", DOUBTFUL_MATCH, message, remedy)
        yield Finding(problem, card_id=card.id)


def _why_no_cards(collection: Collection) -> Iterator[Problem]:
    from flashcards.formats.reader import explain_no_cards

    with suppress(OSError):
        data = collection.location.opened.read_bytes()
        vault = collection.store.vault_of(collection.scope)
        yield _relative(collection, explain_no_cards(collection.scope, data, vault))


def _audit_changed_notes(collection: Collection) -> None:
    """Not done while indexing, since the first card should not wait for a warning."""
    index, within = collection.index, files_under(collection.scope)
    files = index.read(
        f"SELECT id, path, digest FROM files WHERE NOT audited AND {within.sql}", *within.parameters
    )
    audits = []
    for done, (file_id, name, file_digest) in enumerate(files):
        collection.store.progress("Checking formulas", done, len(files))
        audits.append((file_id, file_digest, list(_wrong_formulas(collection, name))))

    def save() -> None:
        with index.transaction():
            for file_id, file_digest, found in audits:
                as_audited = "files WHERE id = ? AND digest = ? AND NOT audited"
                if index.value(f"SELECT 1 FROM {as_audited}", file_id, file_digest):
                    rows = [(file_id, *problem, dismissal) for problem, dismissal, _ in found]
                    index.write_many("INSERT INTO problems VALUES (?, ?, ?, ?, ?, ?, ?, ?)", rows)
                    index.write("UPDATE files SET audited = 1 WHERE id = ?", file_id)

    if audits:
        index.attempt(save)


def _wrong_formulas(collection: Collection, name: str) -> Iterator[Finding]:
    from flashcards.confusion.audit import audit_note
    from flashcards.formats.kinds import MAX_FILE_BYTES

    path = collection.location.top / name
    with suppress(OSError, UnicodeDecodeError):  # reported when the note was read
        text = path.read_text("utf-8-sig") if path.stat().st_size <= MAX_FILE_BYTES else ""
        problems = audit_note(name, text)
        lines = text.split("\n") if problems else []
        for problem in problems:
            # Named by its line's text, so that a dismissal follows the line wherever it moves.
            yield Finding(problem, digest(problem.message, lines[problem.line - 1].strip()))
