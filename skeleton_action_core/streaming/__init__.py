"""The Recognizer, its decisions and its results."""
