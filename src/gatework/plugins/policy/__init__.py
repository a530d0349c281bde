"""What a step may do, where it may run, and what is approved in advance."""
