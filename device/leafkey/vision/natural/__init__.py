"""One leaf on soil, bark, grass or a hand: where no smooth surface describes the ground."""
