"""Hugging Face models with random weights, built here so that no test downloads one."""

import string

WINDOW = 40


def save_tiny_model(folder, *, labels=None, states_limit=True):
    """A BERT whose tokens are letters. With `labels` it is a classifier."""
    import torch
    from transformers import BertConfig, BertForSequenceClassification, BertModel, BertTokenizer

    letters = string.ascii_lowercase
    tokens = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", ".", *letters]
    tokens += [f"##{letter}" for letter in letters]
    limit = {"model_max_length": WINDOW} if states_limit else {}
    vocabulary = {token: number for number, token in enumerate(tokens)}
    BertTokenizer(vocab=vocabulary, **limit).save_pretrained(folder)
    config = BertConfig(
        vocab_size=len(tokens),
        hidden_size=16,
        num_hidden_layers=3,
        num_attention_heads=2,
        intermediate_size=16,
        max_position_embeddings=WINDOW,
        initializer_range=0.6,
        id2label=dict(enumerate(labels)) if labels else None,
    )
    torch.manual_seed(0)
    (BertForSequenceClassification if labels else BertModel)(config).save_pretrained(folder)
    return str(folder)
