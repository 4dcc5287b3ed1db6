"""What each command does from start to end. Only here does the pipeline meet the list of stages."""
