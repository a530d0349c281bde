"""What is installed: skills, and the workflows, cards and plugins in them."""
