"""The verdict on a typed statement against one of the card's: which sides to compare."""

import re
from collections.abc import Sequence
from dataclasses import replace

from flashcards.formulas.algebra.expression import (
    PI,
    Apply,
    Expression,
    Name,
    applications,
    head_of,
    names_in,
    walk,
)
from flashcards.formulas.algebra.kinds import statistic_of
from flashcards.formulas.algebra.names import parts_of, spelling
from flashcards.formulas.algebra.printing import to_text
from flashcards.formulas.compare.rearranging import NO_MATCH, rearranged
from flashcards.formulas.compare.values import Comparer
from flashcards.formulas.compare.verdict import Verdict, best, nearly, right, unsure, wrong
from flashcards.formulas.parsing.equations import Equation, Side, subject_and_bodies

_ONLY_NAMES = unsure("That only names what was asked for. Type its formula.")
_REVERSED = dict(zip("<>≤≥⊂⊃⊆⊇", "><≥≤⊃⊂⊇⊆", strict=True))
_OPPOSITES = [{*pair} for pair in ("<>", "≤≥", "<≥", "≤>", "=≠", "∈∉", "⊆⊇", "⊂⊃")]


def compare_statements(card: Equation, typed: Equation, comparer: Comparer) -> Verdict:
    """First the sides, and then the relations between them."""
    if not typed.is_equality and typed.sides[0].is_written_as(typed.sides[-1]):
        return NO_MATCH  # two names were both taken for one of the card's
    turned = tuple(_REVERSED.get(each, each) for each in reversed(typed.relations))
    is_turned = card.relations == turned != typed.relations
    if is_turned and _compare(card.sides[0], typed.sides[0], comparer).outcome != "right":
        typed = Equation(typed.sides[::-1], turned)  # b > a for a < b
    if typed.is_equality and not card.is_equality and card.relations[0] == "=":
        count = card.relations.index(_unequal(card)[0])  # the y = f(x) of y = f(x) ≥ 0
        card = Equation(card.sides[: count + 1], card.relations[:count])
    own, given = _unequal(card), _unequal(typed)
    if own[1:] or given[1:] or (own and card.sides[2:] and len(card.sides) == len(typed.sides)):
        verdict = _side_for_side(card, typed, comparer)
    else:
        verdict = _Subject(card, comparer).judge(typed)
    if own == given == ["∝"] and verdict.outcome == "wrong":
        return unsure("They differ, but any constant factor may be left out after ∝.")
    if verdict.outcome != "right" and _is_mirrored(card, typed, comparer):
        return wrong("It is the other way round.")
    if verdict.outcome != "right" or own == given or not (typed.relations and card.relations):
        return verdict
    pairs = zip([*own, "="], [*given, "="], strict=False)
    wanted, found = next(pair for pair in pairs if pair[0] != pair[1])
    judged = wrong if {wanted, found} in _OPPOSITES else nearly
    return judged(f"The sides match, but the card has {wanted}, not {found}.")


def _is_mirrored(card: Equation, typed: Equation, comparer: Comparer) -> bool:
    """Whether it is b < a, for a < b."""
    if card.relations != typed.relations or "".join(card.relations) not in _REVERSED:
        return False
    mirrored = typed._replace(sides=typed.sides[::-1])
    return _Subject(card, comparer).judge(mirrored).outcome == "right"


def _unequal(equation: Equation) -> list[str]:
    return [relation for relation in equation.relations if relation != "="]


def _side_for_side(card: Equation, typed: Equation, comparer: Comparer) -> Verdict:
    """For chains such as a ≤ x ≤ b. Two sides that differ may have been changed alike."""
    if len(card.sides) != len(typed.sides):
        return NO_MATCH
    verdicts = [_compare(*pair, comparer) for pair in zip(card.sides, typed.sides, strict=True)]
    others = [each for each in verdicts if each.outcome != "right"]
    return NO_MATCH if others[1:] else (others or verdicts)[0]


def _compare(card: Side, typed: Side, comparer: Comparer) -> Verdict:
    if typed.is_written_as(card):
        return right("It is written as on the card.")
    if card.expression is None:
        return unsure(f"The card cannot be compared by value. {card.trouble}")
    if typed.expression is None:
        return unsure(typed.trouble)
    verdict = comparer.compare(card.expression, typed.expression)
    if verdict.outcome == "wrong" and typed.restates(card):
        return nearly("It has the card's symbols. Are its brackets what the card means?")
    return verdict


def _arguments_of(label: Expression) -> list[str]:
    return list(map(to_text, label.operands[1:])) if isinstance(label, Apply) else []


def _as_label(text: str) -> str:
    """The same for `R^2_adj`, `R_adj^2` and `R2adj`."""
    return spelling(re.sub(r"^(\w)(_\w+)\^2$", r"\g<1>2\2", text)).replace("^", "")


class _Subject:
    """A card's statement as labels, which say what it is about, and the bodies that give it."""

    def __init__(self, card: Equation, comparer: Comparer) -> None:
        self._card = card
        self._labels, self._bodies = subject_and_bodies(card)
        self._subject = self._labels[0].expression if self._labels else None
        self._answers = [body.expression for body in self._bodies if body.expression]
        in_label = names_in(self._subject) if self._subject else ()
        self._comparer = replace(comparer, other_names=comparer.other_names | {*in_label})
        # With no definitions: by them a label is its body, and would pass for an answer.
        self._same = Comparer(comparer.hints).same

    def judge(self, typed: Equation) -> Verdict:
        first, *rest = sides = typed.sides
        if not rest:
            return self._bare(first)
        claims = [side for side in sides if not self._is_label(side)]
        if not claims:  # every side equals the card's left, as they all do in an identity
            is_stated = self._is_identity() and not all(map(first.is_written_as, rest))
            return right() if is_stated else _ONLY_NAMES
        is_directed = not (self._card.is_equality and typed.is_equality)
        if len(claims) < len(sides):
            return NO_MATCH if is_directed and first in claims else self._all_of(claims)
        if self._is_other_label(first, rest):
            verdict = self._all_of(rest)
            is_renamed = self._labels and not self._names_subject(first)
            return (
                self._for_another(first) if verdict.outcome == "right" and is_renamed else verdict
            )
        return self._whole_equation(typed)

    def _is_label(self, side: Side) -> bool:
        typed = side.expression
        for label in self._labels:
            if _as_label(side.text) == _as_label(label.text):
                return True
            own = label.expression
            if own and typed and names_in(own) and self._same(own, typed):
                return True
        return False

    def _is_identity(self) -> bool:
        subject = self._subject
        return bool(subject and any(self._same(answer, subject) for answer in self._answers))

    def _is_other_label(self, side: Side, rest: Sequence[Side]) -> bool:
        """Whether it is the subject by another name, or one term that the card does not use."""
        label = side.expression
        if label is None or not names_in(label) or applications(head_of(label), "+", "-", "/"):
            return False
        if not self._subject:
            is_own = head_of(label) == label and {*names_in(label)} & {*names_in(*self._answers)}
            return rest[-1].text != "0" and not (is_own and isinstance(label, Apply))
        if self._names_subject(side):
            return not any(map(self._uses_subject, rest))
        known = names_in(self._subject, *self._answers)
        return statistic_of(label) != "P" and {*names_in(head_of(label))}.isdisjoint(known)

    def _names_subject(self, side: Side) -> bool:
        """The subject with parts left out or added, but none changed: `f` or `y` for `f(x)`."""
        if not (side.expression and self._subject):
            return False
        label, head, own = self._labels[0].text, head_of(side.expression), head_of(self._subject)
        if own != self._subject and isinstance(own, Apply) and own.operands[1] in (PI, Name("π")):
            own = own.operands[0]  # the policy of V^π(s) goes without saying
        is_in_use = head not in (own, side.expression) and to_text(head) in names_in(*self._answers)
        if is_in_use or not (isinstance(head, Name) and isinstance(own, Name)):
            return False  # where P_b = P(A), a P(B) is no P_b
        if statistic_of(self._subject) and head != side.expression:
            return re.sub(r"\(\w+=", "(", label) == side.text
        arguments = [_arguments_of(each) for each in (side.expression, self._subject)]
        if (
            all(arguments)
            and [each for each in arguments[1] if each in arguments[0]] != arguments[0]
        ):
            return False  # KL(q, p) is not KL(p, q)
        typed, wanted = parts_of(head.text), parts_of(own.text)
        if arguments[1] and wanted.order not in ("", typed.order):
            return False  # f(x) is not f⁽ⁿ⁾(x)
        is_same_letter = typed._replace(script="") == wanted._replace(script="")
        is_same_letter &= (
            not wanted.script or typed.script == "new" or wanted.script.startswith(typed.script)
        )
        return is_same_letter or (head.text == "y" and label.endswith("(x)"))

    def _for_another(self, label: Side) -> Verdict:
        own = self._labels[0].text
        return nearly(f"The formula matches, but the card gives it for {own}, not {label.text}.")

    def _all_of(self, claims: Sequence[Side]) -> Verdict:
        """The numbers that a chain ends in are left out, unless the card has a number to check."""
        if all(map(names_in, self._answers)):
            claims = [s for s in claims if not s.expression or names_in(s.expression)] or claims
        verdicts = [self._labelled(side) for side in claims]
        outcomes = {verdict.outcome for verdict in verdicts}
        if "right" in outcomes and len(outcomes) > 1:
            return nearly("Only some sides of what you typed match the card.")
        return best(verdicts)

    def _labelled(self, side: Side) -> Verdict:
        if self._subject and side.expression and self._uses_subject(side):
            verdict = self._rearranged(self._subject, side.expression)
            return NO_MATCH if verdict.outcome == "wrong" else verdict  # the V of V_sat = 1.2 V
        return self._against_bodies(side)

    def _uses_subject(self, side: Side) -> bool:
        subject, typed = self._subject, side.expression
        if not (subject and typed):
            return False
        if head_of(subject) != subject or applications(subject, "sum"):
            return subject in walk(typed) and all(subject not in walk(a) for a in self._answers)
        return bool({*names_in(subject)} - {*names_in(*self._answers)} & {*names_in(typed)})

    def _bare(self, side: Side) -> Verdict:
        if "≠" in self._card.relations:
            return NO_MATCH
        if any(map(side.is_written_as, self._labels)):
            return right() if any(map(side.is_written_as, self._bodies)) else _ONLY_NAMES
        verdict, subject, typed = self._against_bodies(side), self._subject, side.expression
        if verdict.outcome != "wrong" or not (subject and typed) or applications(subject, "call"):
            return verdict
        if self._is_label(side):
            return _ONLY_NAMES
        # A formula for f may be what was asked, where the card gives 1/f; not so for σ and σ².
        unknowns = names_in(subject, *self._answers[:1] * self._uses_subject(side))
        for name in unknowns:
            is_other = Name(name) != subject and name not in "σs"
            if is_other and self._rearranged(Name(name), typed).outcome == "right":
                return nearly(f"That is {name}, while the card gives {self._labels[0].text}.")
        return verdict

    def _against_bodies(self, side: Side) -> Verdict:
        typed, glossary = side.expression, self._comparer.glossary
        is_defined_name = isinstance(typed, Name) and self._comparer.expand(typed) != typed
        if is_defined_name and not any(map(side.is_written_as, self._bodies)):
            return _ONLY_NAMES
        verdict = best([_compare(body, side, self._comparer) for body in self._bodies])
        name = verdict.identified
        if name and self._subject and name == glossary.identify(glossary.expand(self._subject)):
            return unsure(f"That is {name}, but the card's own formula is not. Check the card.")
        return verdict

    def _whole_equation(self, typed: Equation) -> Verdict:
        """For an equation none of whose sides is the card's label."""
        first, last = typed.sides[0], typed.sides[-1]
        verdicts = [self._against_bodies(side) for side in typed.sides]
        if {each.outcome for each in verdicts} == {"right"} and not first.is_written_as(last):
            return right()  # a stretch of the card's chain
        if not (first.expression and last.expression):
            return unsure(first.trouble or last.trouble)
        is_worked_out = not names_in(last.expression) and typed.is_equality
        if is_worked_out and not (self._subject and names_in(first.expression)):
            return self._all_of(typed.sides)  # a formula, and the number that it comes to
        verdict = (
            NO_MATCH if typed.sides[2:] else self._rearranged(first.expression, last.expression)
        )
        if verdict.outcome != "unsure" or not self._labels:
            return verdict
        # A left side that differs is a slip if it is more than a name.
        left = _compare(self._labels[0], first, self._comparer)
        is_slip = left.outcome == "wrong" and isinstance(self._subject, Apply)
        is_slip = is_slip and not self._is_identity()
        if verdicts[-1].outcome == "right":
            return left if is_slip else self._for_another(first)
        # Both sides differ. No root or square passes through E: E[S²] = σ² is not E[S] = σ.
        is_moment = (
            self._subject and statistic_of(self._subject) == statistic_of(first.expression) == "E"
        )
        return left if is_slip and is_moment and verdicts[-1].outcome == "wrong" else verdict

    def _rearranged(self, left: Expression, other: Expression) -> Verdict:
        subject, is_equation = self._subject, self._card.is_equality
        if not (subject and self._answers and {*self._card.relations} <= {*"=<>≤≥"}):
            return NO_MATCH
        return best(
            [
                rearranged(
                    (subject, answer), (left, other), self._comparer, is_equation=is_equation
                )
                for answer in self._answers
            ]
        )
