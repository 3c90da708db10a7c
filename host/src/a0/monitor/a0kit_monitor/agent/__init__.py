"""The scripted model, and the chats in which a0kit plays it."""
