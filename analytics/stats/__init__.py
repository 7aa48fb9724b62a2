"""Group comparisons, surveys and classifier metrics."""
