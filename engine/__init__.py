"""Pure functions on frozen data. Every number that ReStock shows is made here."""
