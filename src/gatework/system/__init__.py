"""What any program needs of its machine: processes, HTTP, addresses and the user's name."""
