"""The sources of `_core`, a file for each job, and the few parts of it that are plain Python."""
