"""This knows which browser is which person, and lets people sit down, join and stand up."""

from contextlib import suppress

from tuple_out_cli.core.errors import MoveError, UsageError
from tuple_out_cli.core.game import AnyGame
from tuple_out_cli.core.players import name_key, read_person
from tuple_out_cli.core.text import listed
from tuple_out_cli.share.door import Door
from tuple_out_cli.share.server import Notice, Presence, Sit
from tuple_out_cli.table.run import Lineup


class Guests:
    """Before the first game, the lineup has no players, and everybody is among those joining."""

    def __init__(self, door: Door, game: AnyGame) -> None:
        self._door = door
        self._game = game
        self.people = door.kept.people
        self.lineup = Lineup([], [])
        self.dropped: set[str] = set()  # These digests were here tonight, and have gone.
        self.coming_back: set[str] = set()  # These people have asked for their seats again.
        self.tidings: list[str] = []  # The terminal is told these at its next prompt.
        self._here: set[str] = set()

    def next_game(self, lineup: Lineup) -> None:
        """Go on to another lineup. Whoever joined too late for it waits for the one after."""
        for name in self.lineup.joining:
            with suppress(UsageError):
                lineup.admit(name, self._game)
        self.lineup = lineup

    def seat_of(self, digest: str) -> int | None:
        """Give the seat of a browser's person, if they have one in this game."""
        seat = self.lineup.seat_of(self.people[digest]) if digest in self.people else None
        return seat if seat is not None and self.is_persons(seat) else None

    def is_persons(self, seat: int) -> bool:
        return self.lineup.players[seat].is_person or self.lineup.is_away(seat)

    def digest_of(self, name: str) -> str | None:
        owners = (each for each, own in self.people.items() if name_key(own) == name_key(name))
        return next(owners, None)

    def is_on_phone(self, seat: int) -> bool:
        return seat >= 0 and self.digest_of(self.lineup.players[seat].name) is not None

    def is_joining(self, name: str) -> bool:
        return name_key(name) in map(name_key, self.lineup.joining)

    def note(self, presence: Presence) -> None:
        digest = presence.digest
        name = self.people.get(digest)
        is_seated = self.seat_of(digest) is not None
        if not presence.is_here:
            self._here.discard(digest)
            if is_seated:
                self.dropped.add(digest)
                self.tidings.append(f"{name}'s phone has dropped out. If it is lost: free {name}")
            return
        self._here.add(digest)
        if digest in self.dropped:
            self.dropped.remove(digest)
            self.tidings.append(f"{name}'s phone is back.")
        if name and not self.lineup.players and not self.is_joining(name):
            with suppress(UsageError):  # The table is full.
                self.lineup.admit(name, self._game)
                self.tidings.append(f"{name} has joined on a phone.")

    def sit(self, digest: str, wish: Sit, seats_have_secrets: bool) -> Notice | None:
        """Make a browser this person's. One who has no seat joins the next game."""
        name = read_person(wish.name)
        seat = self.lineup.seat_of(name)
        if seat is not None:
            name = self.lineup.players[seat].name
            if not self.is_persons(seat):
                raise MoveError(f"{name} is a bot here. Choose another name.")
        owner = self.digest_of(name)
        if owner != digest:
            if self.seat_of(digest) is not None:
                raise MoveError("This phone has a seat already. To give it up, tap Not you?")
            if owner and (seat is not None or (owner in self._here and self.is_joining(name))):
                raise MoveError(
                    f'{name} is on another phone. Tap "Not you?" there, or type free {name} at '
                    "the keyboard."
                )
            if seat is not None and seats_have_secrets and not wish.is_sure:
                yes = (f"Yes, I am {name}", {"name": name, "sure": "yes"})
                return Notice(f"This shows {name}'s cards. Are you {name}?", False, (yes,))
        if seat is None:
            self.lineup.admit(name, self._game)
        elif self.lineup.is_away(seat):
            self.coming_back.add(name)
        if owner != digest:
            self.stand(digest)
            self.people.pop(owner or "", None)
            self.people[digest] = name
            self._door.write()
            self.tidings.append(f"{name} has joined on a phone.")
        return None

    def stand(self, digest: str) -> None:
        name = self.people.pop(digest, None)
        if name is not None:
            self.lineup.withdraw(name)
            self.dropped.discard(digest)
            self._door.write()
            self.tidings.append(f"{name} is no longer on a phone.")

    def free(self, typed: str) -> None:
        """Release a name from its phone, at the keyboard's wish."""
        names = [player.name for player in self.lineup.players] + self.lineup.joining
        on_phones = [name for name in names if self.digest_of(name)]
        digest = self.digest_of(typed)
        if digest is not None:
            self.stand(digest)
        elif on_phones:
            raise MoveError(
                f"Type free and the name of a seat on a phone: {listed(on_phones, 'or')}."
            )
        else:
            raise MoveError("No seat is on a phone.")
