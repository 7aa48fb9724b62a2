"""Sections of the larger pages, named after their page."""
