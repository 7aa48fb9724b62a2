"""What each learner should open next, and why."""
