"""Pure functions that read what customers type, in English and Chinese."""
