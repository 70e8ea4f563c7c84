"""Leaves drawn from rules, for the demo, the benchmark and tests. No real leaf is traced."""

from leafkey.specimens.specimen import PAPER, SPECIMENS, Specimen, draw_specimen

__all__ = ["PAPER", "SPECIMENS", "Specimen", "draw_specimen"]
