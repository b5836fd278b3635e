"""Reports that go to a reviewer, each pinned as it stood."""
