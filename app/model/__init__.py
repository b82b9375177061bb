"""What one visitor has set up, and the work that follows from it."""
