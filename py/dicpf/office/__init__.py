"""What an office does with its own rows. It holds the private column, and sends one message."""
