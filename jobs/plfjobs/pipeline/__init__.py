"""What a stage is, and how any list of stages is planned, built and published."""
