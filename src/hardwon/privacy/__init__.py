"""What must never be stored, and making the rest safe to show."""
