"""Making a flora from labelled pictures."""
