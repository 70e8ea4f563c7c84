"""Turning a `Description` into an `Identification`: methods, floras and the recogniser."""
