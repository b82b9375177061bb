"""Each colour has one meaning."""

from aplab.app.model.colours import UNDECIDED as UNDECIDED

INK = "#1c2430"
RESPONSIBILITY = "#d95f02"
AVAILABILITY = "#1668c7"
DECISION = "#15803d"
LOWERED = "#b42318"
