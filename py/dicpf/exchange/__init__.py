"""What passes between machines as files: the schema, the offices' messages, and the model."""
