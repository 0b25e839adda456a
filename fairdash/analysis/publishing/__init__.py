"""An analysis as its documents give it, without the figures that rest on too few people."""
