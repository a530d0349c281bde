"""Looking after a home: setting it up, checking it, freeing space, serving a cluster."""
