"""From the bytes of a file to typed rows. Nothing here touches the database."""
