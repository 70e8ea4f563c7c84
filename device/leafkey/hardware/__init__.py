"""The parts of the device, each behind a small protocol and beside its stand-in."""
