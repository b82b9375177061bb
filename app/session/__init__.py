"""One visitor's whole conversation, for any host to drive."""

from .features import WATCHING, page_features
from .messages import Message
from .publisher import Update
from .session import Session

__all__ = ["WATCHING", "Message", "Session", "Update", "page_features"]
