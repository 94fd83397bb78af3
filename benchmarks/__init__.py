"""Times Vereda beside its open peers. See docs/performance.md."""
