"""From what a teacher names to each student's source. Start at `submissions`."""
