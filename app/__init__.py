"""The visualizer and the command line."""

VERSION = "0.2.0"
