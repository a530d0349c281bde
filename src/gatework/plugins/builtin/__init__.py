"""The plugins that come with Gatework and with no skill."""
