"""A simulated school, for trying the product and for tests with a known truth."""
