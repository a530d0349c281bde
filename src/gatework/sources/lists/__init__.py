"""Files that list links, told from articles by their content. No request is ever made."""

from gatework.sources.lists.detect import read_list
from gatework.sources.lists.entries import ListEntry, Listing
from gatework.sources.lists.pasted_links import links_in

__all__ = ["ListEntry", "Listing", "links_in", "read_list"]
