"""One adapter a tracker, used both live and on bags."""
