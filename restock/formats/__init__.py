"""Django reads how to write dates and times from here."""
