"""What stands between a request and a page: the guard, sign-in and navigation."""
