"""A host's rooms with their tallies, and the form in which the host's browser stores them.

Version 1 is JSON, in which times are in seconds:

    {"version": 1, "rooms": {<code>: {
        "secret", "opened_at", "changed_at", "revision", "closed", "tab",
        "position": {"source", "agenda", "index", "title"},
        "polls": [{"id", "text", "name", "number", "tolerance", "options": [[<key>, <text>, <right>], ...],
                   "out", "earlier": [{<choice>: <count>}, ...],
                   "voters": {<choice>: "<voter> <voter> ..."}}]}}}

Only the latest room can come back. So only that one, while it is open, keeps its secret and its voters.
"""

import json
from collections import Counter, defaultdict
from contextlib import suppress
from dataclasses import asdict, dataclass, field, replace
from typing import Any

from looplab.lessons.kit.declare.experiment import Option
from looplab.lessons.kit.declare.lecture import Question
from looplab.lessons.server.rooms import codes
from looplab.lessons.server.rooms.people import MOST_STUDENTS
from looplab.lessons.server.rooms.place import Position
from looplab.lessons.server.rooms.poll import MOST_ROUNDS, Poll
from looplab.lessons.server.rooms.room import MOST_QUESTIONS, Room

VERSION = 1
LONGEST = 6_000_000  # characters; a browser stores about five million
_DAMAGED = (ValueError, TypeError, LookupError, AttributeError, OverflowError, RecursionError)
Entry = dict[str, Any]


@dataclass
class RoomRecord:
    entries: dict[str, Entry] = field(default_factory=dict)  # by code, the oldest first
    from_later_release: bool = False  # then the browser's record is left as it is

    def note(self, room: Room) -> None:
        self._merge({room.code: _entry(room)})

    def take(self, text: str | None) -> None:
        """Merge in the browser's record, which other tabs write too. A damaged room costs no other."""
        read = {}
        with suppress(*_DAMAGED):
            stored = json.loads((text or "")[:LONGEST])
            self.from_later_release = stored["version"] > VERSION
            for code, entry in stored["rooms"].items() if stored["version"] == VERSION else ():
                with suppress(*_DAMAGED):
                    read[code] = _entry(_room(code, entry))
        self._merge(read)

    def _merge(self, others: dict[str, Entry]) -> None:
        """Keeps each room's newest entry. The order of merging does not matter, so all tabs agree."""
        entries = dict(self.entries)
        for code, entry in others.items():
            entries[code] = max(entry, entries.get(code, entry), key=_recency)
        order = sorted(entries, key=lambda code: (entries[code]["opened_at"], code))
        self.entries = {}
        for code in order:
            entry, is_latest = entries[code], code == order[-1]
            if entry["secret"] and (entry["closed"] or not is_latest):
                entry = _entry(_finished(_room(code, entry)))
            if is_latest or _has_votes(entry):
                self.entries[code] = entry

    def stored(self) -> str | None:
        """What the browser should hold, or None to leave it."""
        if self.from_later_release or not self.entries:
            return None
        return json.dumps({"version": VERSION, "rooms": self.entries}, sort_keys=True, separators=(",", ":"))

    def latest(self) -> Room | None:
        code = next(reversed(self.entries), None)
        return _room(code, self.entries[code]) if code else None

    def codes_with_votes(self) -> list[str]:
        return [code for code, entry in self.entries.items() if _has_votes(entry)]

    def room(self, code: str) -> Room:
        return _room(code, self.entries[code])


def _recency(entry: Entry) -> tuple[int, bool, str]:
    return entry["revision"], entry["closed"], json.dumps(entry, sort_keys=True)


def _has_votes(entry: Entry) -> bool:
    return any(poll["earlier"] or poll["voters"] for poll in entry["polls"])


def _finished(room: Room) -> Room:
    """A closed copy of the room, which keeps only the counts of its votes."""
    polls = {name: Poll(poll.question, True, earlier=poll.rounds) for name, poll in room.polls.items()}
    return replace(room, secret="", closed=True, polls=polls, position=Position())


def _entry(room: Room) -> Entry:
    with room.lock:
        entry = {
            name: getattr(room, name) for name in ("secret", "opened_at", "changed_at", "revision", "closed")
        }
        polls = [_poll_entry(name, poll) for name, poll in room.polls.items()]
        return entry | {"tab": room.leader.tab, "position": asdict(room.position), "polls": polls}


def _poll_entry(name: str, poll: Poll) -> Entry:
    question, voters = poll.question, defaultdict(list)
    for voter, choice in sorted(poll.votes.items()):
        voters[choice].append(voter)
    return {
        "id": name,
        "text": question.text,
        "name": question.name,
        "number": None if question.number is None else float(question.number),
        "tolerance": float(question.tolerance),
        "options": [[each.key, each.text, each.right] for each in question.options],
        "out": poll.out,
        "earlier": [dict(counts) for counts in poll.earlier],
        "voters": {choice: " ".join(each) for choice, each in voters.items()},
    }


def _room(code: str, entry: Entry) -> Room:
    """Raises one of `_DAMAGED` for an entry of another shape."""
    opened_at, changed_at, saved = float(entry["opened_at"]), float(entry["changed_at"]), entry["position"]
    if not (codes.is_code(code) and 0 <= opened_at < 1e10 and 0 <= changed_at < 1e10):
        raise ValueError(code)
    agenda = tuple(map(str, saved["agenda"][:MOST_QUESTIONS]))
    room = Room(
        code,
        str(entry["secret"]),
        opened_at=opened_at,
        changed_at=changed_at,
        revision=int(entry["revision"]),
        closed=entry["closed"] is True,
        polls={str(each["id"]): _poll(each) for each in entry["polls"][:MOST_QUESTIONS]},
        position=Position(str(saved["source"]), agenda, int(saved["index"]), str(saved["title"])),
    )
    room.leader.tab = str(entry["tab"])
    return room


def _poll(entry: Entry) -> Poll:
    options = tuple(
        Option(str(key), str(text), "" if right else "Wrong.") for key, text, right in entry["options"]
    )
    number = None if entry["number"] is None else float(entry["number"])
    question = Question(
        str(entry["text"]), options, number, float(entry["tolerance"]), name=str(entry["name"])
    )
    votes = [(voter, choice) for choice, voters in entry["voters"].items() for voter in voters.split()]
    earlier = [Counter({choice: int(n) for choice, n in counts.items()}) for counts in entry["earlier"]]
    return Poll(
        question, entry["out"] is True, votes=dict(votes[:MOST_STUDENTS]), earlier=earlier[: MOST_ROUNDS + 1]
    )
