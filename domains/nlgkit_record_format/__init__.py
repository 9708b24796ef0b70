"""The record format, which the WeatherGov and ATIS corpora share."""
