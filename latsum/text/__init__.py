"""Sentences, tokens, the vocabulary and word vectors."""
