"""What the console's canvas shows of a run, and the editing of workflows."""
