"""Aside and oTree side by side, loaded in turns by one client. See docs/performance.md."""
