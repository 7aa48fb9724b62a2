"""What the pages share: the course in hand, and safe ways to show things."""
