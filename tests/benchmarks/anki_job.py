"""One job for Anki's engine, as a whole process: `anki_job.py JOB COLLECTION [ARGUMENT]`."""

import sys

from anki import collection as anki


def due(engine):
    print(engine.sched.counts())


def search(engine, word):
    print(len(engine.find_cards(word)))


def stats(engine):
    print(engine._backend.graphs(search="", days=0).card_counts)


def study(engine):
    for _ in range(20):
        card = engine.sched.getCard()
        card.question()
        engine.sched.answerCard(card, 3)


def import_table(engine, file):
    metadata = engine.get_csv_metadata(file, None)
    engine.import_csv(anki.ImportCsvRequest(path=file, metadata=metadata))
    due(engine)


def import_package(engine, file):
    options = anki.ImportAnkiPackageOptions(with_scheduling=True)
    engine.import_anki_package(anki.ImportAnkiPackageRequest(package_path=file, options=options))
    due(engine)


def export(engine, file):
    options = anki.ExportAnkiPackageOptions(with_scheduling=True, with_media=True)
    engine.export_anki_package(out_path=file, options=options, limit=None)


def give_pasts(engine):
    """Not timed: the schedules of the made-up cards, and ten reviews for each."""
    import time

    from tests.benchmarks.made_up import made_up_cards

    ids = engine.db.list("SELECT id FROM cards ORDER BY id")
    today, now_ms = engine.sched.today, int(time.time() * 1000)
    schedules, log = [], []
    for number, (card_id, card) in enumerate(zip(ids, made_up_cards(len(ids)), strict=True)):
        schedules.append((today + card.due_in_days, card.interval_days, card.ease * 10, card_id))
        for review in range(10):
            days_ago = card.interval_days - card.due_in_days + (9 - review) * 30
            button = 1 if (number + review) % 9 == 0 else 3
            at_ms = now_ms - days_ago * 86_400_000 - number * 10 - review
            log.append(
                (at_ms, card_id, button, card.interval_days, card.ease * 10, 3000 + number % 9000)
            )

    def write():
        engine.db.executemany(
            """UPDATE cards SET type = 2, queue = 2, due = ?, ivl = ?, factor = ?, reps = 10,
            lapses = 1 WHERE id = ?""",
            schedules,
        )
        engine.db.executemany("INSERT INTO revlog VALUES (?, ?, 0, ?, ?, 30, ?, ?, 1)", log)

    engine.db.transact(write)


if __name__ == "__main__":
    job, path, *arguments = sys.argv[1:]
    opened = anki.Collection(path)
    globals()[job](opened, *arguments)
    opened.close()
