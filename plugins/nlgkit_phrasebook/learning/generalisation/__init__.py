"""Making templates of sentences, by steps that leave each one whole."""
