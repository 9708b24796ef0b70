"""Finding the mentions of each value in the texts, and the formats that wrote them."""
