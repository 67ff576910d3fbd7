"""keygist in other libraries. Each module needs its extra, and is imported by its own name."""
