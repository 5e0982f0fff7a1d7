"""The metric that a formula is said to be, by its left side or by the words before it."""

import re
from dataclasses import replace
from typing import NamedTuple

from flashcards.audit.find import Passage
from flashcards.formats.markdown.tags import TAG
from flashcards.formulas.parsing.equations import Side
from flashcards.formulas.parsing.notation import words
from flashcards.formulas.parsing.statements import Statement
from flashcards.formulas.parsing.tokens import text_of
from flashcards.metrics.matrix_formula import claimed_by
from flashcards.metrics.names import metric_named, metrics_named_in
from flashcards.metrics.table import METRICS, Metric, f_beta

GENERAL_F_SCORE = replace(f_beta("2"), key="f_beta")
_MOST_WORDS_IN_A_NAME = 4
_WORD = re.compile(r"[A-Za-z0-9β_]+(?:\.\d|(?<=LR)[-+−])?")
# These may stand around a metric's name where its formula is asked for or given.
_LINKS = words(
    """what s is are the a an of for formula equation definition define defined describe give gives
    state write written down how do does you we i to calculate calculated calculation compute
    computed as by given in terms confusion matrix score metric q question front term answer back
    its it tp fp fn tn and or aka also called known equal equals mathematically binary classifier
    classification test model get find which where when if so then can be follows this using"""
)
# Just before a name, these make it another quantity: "1 − specificity", "the inverse of recall".
_DERIVED = re.compile(
    r"""(?:[\d)]\ ?[-−–+*×/]
      |\b(?:balanced|weighted|average|averaged|mean|adjusted|negative|inverse|m[ai]cro|expected
        |baseline|null|random(?:\ \w+)?)-?
      |\b(?!formula|equation|definition|expression|calculation|computation|value|meaning)
       [a-z]{4,}\ (?:of|for|on|between)(?:\ the)?(?:\ \w+\ (?:and|to|over))?
    )\s*$""",
    re.IGNORECASE | re.VERBOSE,
)
_REMARK = re.compile(r"\([^()]*\)\W*$")
_INTRODUCES = re.compile(r"(?:^|[-–—:=(.,→>|?]|\b(?:is|as|by|formula))[\s\"']*$", re.IGNORECASE)


class Claim(NamedTuple):
    metric: Metric
    is_implied: bool = False  # by the topic of the text, which may have moved on to a kindred one
    rivals: tuple[str, ...] = ()  # the keys of other metrics that the text may mean by it


def claims_of(
    labels: list[Side], statement: Statement, passage: Passage, is_alone: bool
) -> list[Claim]:
    """`labels` are the statement's left sides. It is alone if its passage has no other."""
    if _DERIVED.search(passage.before) and labels:
        return []
    if named := [Claim(metric) for label in labels if (metric := claimed_by(label))]:
        return named
    subject = " ".join(text_of((token,)) for token in statement.sides[0])
    claim = _claim_of_subject(subject, passage) if labels else None
    if not claim and is_alone and all(len(label.text) == 1 for label in labels):
        claim = _claim_of_lead_in(passage)
        if labels and claim and claim.is_implied:
            return []  # a letter under a topic may stand for anything
        if claim and claim.metric.key == "f1" and not passage.before:  # its parts may come first
            claim = claim._replace(rivals=(*claim.rivals, "precision", "recall"))
    return [claim] if claim else []


def _claim_of_subject(subject: str, passage: Passage) -> Claim | None:
    """The metric that a left side ends in. `P` is precision only where the text speaks of that."""
    for name in (subject, _REMARK.sub("", subject)):
        is_one_name = len(metrics_named_in(name)) < 2 and not re.search(r"[+*^]|/\W*\(", name)
        if is_one_name and (metric := _named_last(name)):
            return Claim(metric, is_implied=name != subject)
    nearby = metrics_named_in(" ".join((passage.before, *passage.above)))
    keys = tuple(key for key in nearby if _abbreviates(subject, METRICS[key]))
    return Claim(METRICS[keys[0]], is_implied=True, rivals=keys) if keys else None


def _abbreviates(subject: str, metric: Metric) -> bool:
    names = (metric.label, *metric.aliases[:1])
    return any(name.lower().startswith(subject.lower()) for name in names)


def _claim_of_lead_in(passage: Passage) -> Claim | None:
    """The metric that a formula with no left side follows: in a question, a term or a heading."""
    is_answer = re.search(r"[?=]", "".join((*passage.above[:1], passage.before)))
    is_whole = is_answer or re.search(r"/|frac|over|÷", passage.source)  # not an axis, 1 − TNR
    if not is_whole or re.match(r",? (?:is|was)\b", passage.after):  # its name may follow
        return None
    passed = [passage.after]
    for text in (passage.before, *passage.above):
        sentence = re.split(r"[.!;]\s+(?=\S)", text)[-1]
        rivals = tuple(metrics_named_in(" ".join(passed)))
        if metric := _asked(sentence):
            is_implied = any(_says_more(each, metric) for each in (sentence, *passed[1:]))
            # A name above may be the caption of an earlier formula, if this one has its own below.
            return Claim(metric, is_implied, rivals if len(passed) > 1 else ())
        if not _INTRODUCES.search(passage.before) or re.search(r"\?|=.*[/}]", text):
            return None
        passed.append(text)
        if metric := _named_first(sentence) or _named_first(text):
            return Claim(metric, is_implied=True, rivals=tuple(metrics_named_in(" ".join(passed))))
        if metrics_named_in(text) or re.search(r"\bis:?$", text):  # "The baseline is:"
            return None
    return None


def _says_more(text: str, metric: Metric) -> bool:
    """Whether it has any word but the metric's names and the links around them."""
    own = _WORD.findall(" ".join((metric.label, *metric.aliases, "f beta f_beta fβ")).lower())
    said = {word for word in _WORD.findall(text.lower()) if not word.isdigit()}
    return not said <= _LINKS.union(own)


def _asked(sentence: str) -> Metric | None:
    """The one metric that these words call for, as "Which formula gives recall?" does."""
    sentence = TAG.sub("", sentence)
    metric = _named_last(sentence) or _named_last(_REMARK.sub("", sentence))
    if metric is None or len(metrics_named_in(sentence)) > 1:
        return None
    clause = re.split(r"[,:(](?=.*\w{3})", sentence)[-1]
    return None if _says_more(clause, metric) else metric


def _named_last(text: str) -> Metric | None:
    """The metric whose name ends the text, but for linking words such as "is calculated as"."""
    found = list(_WORD.finditer(text))
    while found:
        for count in range(min(_MOST_WORDS_IN_A_NAME, len(found)), 0, -1):
            if metric := _metric(" ".join(word[0] for word in found[-count:])):
                return None if _DERIVED.search(text[: found[-count].start()]) else metric
        if found.pop()[0].lower() not in _LINKS:
            break
    return None


def _named_first(text: str) -> Metric | None:
    """The metric that a line is about, as "The recall is the share of …" is."""
    found = _WORD.findall(re.sub(r"^[\W\d]*(?:[Tt]he )?", "", text))[:_MOST_WORDS_IN_A_NAME]
    starts = (" ".join(found[:count]) for count in range(len(found), 0, -1))
    return next(filter(None, map(_metric, starts)), None)


def _metric(name: str) -> Metric | None:
    if re.fullmatch(r"F[_ ]*(?:beta|β)", name, re.IGNORECASE):
        return GENERAL_F_SCORE
    # "for" is a plain word, and only "FOR" the false omission rate.
    return metric_named(name) if name not in ("for", "For") else None
