"""Finding the memories that apply here and now, and wording them within a budget."""
