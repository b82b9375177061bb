"""What a browser has sent and the session has not yet dealt with."""

from collections import deque

from pydantic import Field, NonNegativeInt, ValidationError

from aplab.app.data.limits import MEGABYTE, PAGE_BYTES
from aplab.app.model.host import Host
from aplab.app.session import Message

PIECE = 100_000  # characters; transports/panel.js cuts longer messages, or a socket would close
MOST_PIECES = 2 * PAGE_BYTES // PIECE  # base64 and JSON escapes make a file longer
MOST_WAITING = 256
TOO_LARGE = f"That is too large: the page takes up to {PAGE_BYTES // MEGABYTE} MB."


class Piece(Message):
    """A whole message, or one of the pieces of a long one."""

    piece: str = Field("", max_length=PIECE)
    index: NonNegativeInt = 0
    pieces: NonNegativeInt = 0


class Inbox:
    def __init__(self, host: Host) -> None:
        self._host = host
        self.waiting: deque[tuple[Message, int]] = deque()  # each with its length
        self._pieces: list[str] = []
        self._expected = 0  # pieces in the message that is coming in

    @property
    def is_empty(self) -> bool:
        return not (self.waiting or self._expected)

    def put(self, text: str) -> None:
        try:
            message = Piece.model_validate_json(text)
        except ValidationError:
            return
        if len(self.waiting) >= MOST_WAITING:
            return
        try:
            if message.pieces:
                self._add_piece(message)
            else:
                self._make_room(len(text))
                self.waiting.append((message, len(text)))
        except ValueError as error:
            refusal = Message(do="refuse", arguments={"reason": str(error)}, number=message.number)
            self.waiting.append((refusal, 0))

    def _add_piece(self, message: Piece) -> None:
        if message.index == 0:
            self._pieces, self._expected = [], 0
            self._make_room(message.pieces * PIECE)
            self._expected = message.pieces
        if message.index == len(self._pieces) < self._expected:
            self._pieces.append(message.piece)
            if len(self._pieces) == self._expected:
                whole, self._pieces, self._expected = "".join(self._pieces), [], 0
                self.put(whole)

    def _make_room(self, length: int) -> None:
        total = length + sum(size for _, size in list(self.waiting))
        if total > MOST_PIECES * PIECE:
            raise ValueError(TOO_LARGE)
        if total > PIECE:  # so that a full server still takes clicks
            self._host.admit_text(total)
