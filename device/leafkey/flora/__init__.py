"""A set of species and the models that rank them: training, teaching and the file format."""
