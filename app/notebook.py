"""The visualizer for notebooks and Panel apps."""

from aplab.app.hosts.panel.lab import Lab
from aplab.app.hosts.panel.show import show

__all__ = ["Lab", "show"]
