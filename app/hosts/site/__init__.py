"""The static site: `build` writes it, and in a visitor's browser `worker` drives the session."""
