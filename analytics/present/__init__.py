"""Charts, PDF reports and safe exports."""
