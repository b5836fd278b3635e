"""What an admin does with records: requests, erasure, retention, the audit trail and totals."""
