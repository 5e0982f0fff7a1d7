"""Problems in words about a confusion matrix, with fresh numbers each time."""

from random import Random
from typing import NamedTuple

from flashcards.confusion.matrix import Matrix
from flashcards.confusion.metrics import METRICS, Kind, Metric
from flashcards.formulas.numbers import read_number, rounds_sensibly

_STORIES = (
    "Of {total} people, {positives} are ill. {tp} of them and {fp} of the others test positive.",
    "Of {total} emails, {positives} are spam. A filter flags {tp} of them, and {fp} of the others.",
    "A model checks {total} payments for fraud and flags {flagged}. Of those, {tp} are "
    "fraudulent, as are {fn} that it let through.",
    "A scanner looks for cracks in {total} parts, of which {positives} are cracked. "
    "It misses {fn} of those, and raises an alarm on {fp} sound parts.",
    "A test is given to {positives} people who are ill and {negatives} who are healthy. "
    "It is positive for {tp} of the ill, and negative for {tn} of the healthy.",
)
_TOTALS = (50, 100, 100, 200, 500)
# Two metrics that are this near each other could round to the same answer.
_TOLD_APART = 0.03
_ATTEMPTS = 200


class WordProblem(NamedTuple):
    metric: Metric
    matrix: Matrix
    story: str

    @property
    def question(self) -> str:
        article = "" if "'s " in self.metric.name else "the "
        return f"{self.story} What is {article}{self.metric.name}?"

    def is_answered_by(self, typed: str) -> bool:
        return _is_value_of(self.metric, self.matrix, typed)

    def mistaken_for(self, typed: str) -> Metric | None:
        """The other metric that a wrong answer is the value of."""
        others = (metric for metric in METRICS.values() if metric != self.metric)
        return next((other for other in others if _is_value_of(other, self.matrix, typed)), None)


def word_problem(metric: Metric, rng: Random) -> WordProblem:
    """A problem whose answer is no other metric's value, so that a wrong formula cannot pass."""
    for _ in range(_ATTEMPTS):
        matrix = _plausible_matrix(rng)
        if _stands_apart(metric, matrix):
            break
    tp, fp, fn, tn = matrix
    story = rng.choice(_STORIES).format(
        total=matrix.total,
        positives=tp + fn,
        negatives=tn + fp,
        flagged=tp + fp,
        **matrix._asdict(),
    )
    return WordProblem(metric, matrix, story)


def _plausible_matrix(rng: Random) -> Matrix:
    # Every count is at least 2, which keeps each metric defined and the stories' plurals right.
    total = rng.choice(_TOTALS)
    positives = total * rng.randint(2, 7) // 10
    negatives = total - positives
    fn = rng.randint(2, positives * 9 // 20)
    fp = rng.randint(2, negatives * 9 // 20)
    return Matrix(positives - fn, fp, fn, negatives - fp)


def _stands_apart(metric: Metric, matrix: Matrix) -> bool:
    answer = float(metric.value(matrix) or 0)
    # Scores such as F1 lie between other metrics by design, so only the plain shares are rivals.
    rivals = (m for m in METRICS.values() if m != metric and m.kind is Kind.PROPORTION)
    return all(abs(answer - (rival.value(matrix) or 0)) > _TOLD_APART * answer for rival in rivals)


def _is_value_of(metric: Metric, matrix: Matrix, typed: str) -> bool:
    number = read_number(typed)
    is_share = metric.kind in (Kind.PROPORTION, Kind.SCORE)
    if is_share and number and number.value > 1 and number.precision and not number.percent:
        typed += "%"  # no share is 69, so the percent sign was left off
    return rounds_sensibly(typed, metric.value(matrix))
