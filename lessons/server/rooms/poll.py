"""The votes on one question."""

from collections import Counter
from dataclasses import dataclass, field, replace

from looplab.lessons.kit.declare.lecture import Question, read_number

MOST_ROUNDS = 20
MOST_CHANGED = 1 / 3  # the share of its words in which a corrected question may differ


@dataclass
class Poll:
    """It is open until its answer is `out`. Only the host's "Vote again" opens it a second time."""

    question: Question
    out: bool = False
    shows_counts: bool = False  # the host has asked for them before the reveal
    votes: dict[str, str] = field(default_factory=dict)  # voter → choice
    earlier: list[Counter[str]] = field(default_factory=list)  # the counts of the rounds before this one

    @property
    def counts(self) -> Counter[str]:
        return Counter(list(self.votes.values()))

    @property
    def rounds(self) -> list[Counter[str]]:
        """The counts of every round in which anyone voted."""
        return [counts for counts in (*self.earlier, self.counts) if counts]

    def takes(self, choice: str) -> bool:
        question = self.question
        return bool(question.option(choice)) if question.options else read_number(choice) is not None

    def again(self) -> "Poll":
        """The next round. Past `MOST_ROUNDS`, the first and the latest ones are kept."""
        rounds = self.rounds
        del rounds[1 : 1 - MOST_ROUNDS]
        return Poll(self.question, earlier=rounds)

    def reworded(self, question: Question) -> "Poll | None":
        """The same votes, on a corrected question.

        Returns None if the question has changed too much, or has lost a choice that has votes.
        """
        old, new = _words(self.question), _words(question)
        changed = max((old - new).total(), (new - old).total())
        if bool(question.options) != bool(self.question.options):
            return None
        if changed > max(1, MOST_CHANGED * old.total()):
            return None
        keys = _new_keys(self.question, question)
        stays_right = all(question.is_right(keys.get(o.key, "")) for o in self.question.options if o.right)
        stays_right &= question.number == self.question.number
        if question.text != self.question.text and not stays_right:
            return None
        if not question.options:
            return replace(self, question=question)
        if any(choice not in keys for counts in self.rounds for choice in counts):
            return None
        votes = {voter: keys[choice] for voter, choice in self.votes.items()}
        earlier = [Counter({keys[choice]: n for choice, n in counts.items()}) for counts in self.earlier]
        return replace(self, question=question, votes=votes, earlier=earlier)


def _words(question: Question) -> Counter[str]:
    return Counter(" ".join([question.text, *(each.text for each in question.options)]).split())


def _new_keys(old: Question, new: Question) -> dict[str, str]:
    """Maps each old choice to the new one with the same text, or else to the one with the same letter."""
    keys: dict[str, str] = {}
    for part in ("text", "key"):
        for option in (each for each in old.options if each.key not in keys):
            same = [each.key for each in new.options if getattr(each, part) == getattr(option, part)]
            if free := [key for key in same if key not in keys.values()]:
                keys[option.key] = free[0]
    return keys
