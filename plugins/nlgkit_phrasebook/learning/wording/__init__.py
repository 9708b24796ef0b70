"""Finding the words that say a value without copying it: "no parking", "a signalling fault"."""
