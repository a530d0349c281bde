"""Where a result came from, as a tree and as OpenTelemetry spans."""
