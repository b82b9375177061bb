"""The places where a session runs. Each brings it messages, and time to work."""
