"""Routes a message from the assistant's own examples, without calling a language model."""
