"""What a proposed change would cost, as the card that a manager decides on."""
