"""From a picture to a `Leaf`: reading, segmentation, the petiole and the landmarks."""
