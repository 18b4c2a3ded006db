"""Today, the plan card, its history and its assessments."""
