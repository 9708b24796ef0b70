"""Opening the models and phrase files of format 1, which nlgkit 0.1 wrote."""
