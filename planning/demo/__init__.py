"""The sample restaurants. Their people, suppliers and figures are fictional."""
