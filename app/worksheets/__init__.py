"""A different problem on paper for each student, and the teacher's key."""
