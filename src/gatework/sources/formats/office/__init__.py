"""What the readers of Office and OpenDocument files share.

The parser knows nothing of raised text and skips some elements. So each format's module rewrites
a copy of the file for it and counts the text on the way, and `reader` writes out what it gives.
"""
