"""Each colour has one meaning."""

INK = "#1c2430"
RESPONSIBILITY = "#d95f02"
AVAILABILITY = "#1668c7"
DECISION = "#15803d"
LOWERED = "#b42318"
