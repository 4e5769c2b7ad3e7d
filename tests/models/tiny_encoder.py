"""A pretrained encoder's folder, with random weights and a few words."""

import string

import torch

POSITIONS = 40


def save_tiny_encoder(folder, words=(), kind="bert"):
    import transformers
    from tokenizers import Tokenizer, models, normalizers, pre_tokenizers, processors

    letters = [*string.ascii_lowercase, *string.digits]
    marks = ["[CLS]", "[PAD]", "[SEP]", "[UNK]"]
    entries = dict.fromkeys([*marks, *words, *letters, *(f"##{each}" for each in letters)])
    tokenizer = Tokenizer(models.WordPiece({own: at for at, own in enumerate(entries)}))
    tokenizer.add_special_tokens(marks)
    tokenizer.normalizer = normalizers.BertNormalizer()
    tokenizer.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
    tokenizer.post_processor = processors.BertProcessing(("[SEP]", 2), ("[CLS]", 0))
    tokenizer.enable_truncation(5)  # as some published ones have it
    tokenizer.enable_padding(length=5)
    transformers.PreTrainedTokenizerFast(tokenizer_object=tokenizer).save_pretrained(folder)

    sizes = {"hidden_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2}
    sizes |= {"intermediate_size": 16, "max_position_embeddings": POSITIONS}
    sizes |= {"d_ff": 16, "d_kv": 8} if kind == "t5" else {}
    config = transformers.AutoConfig.for_model(
        kind, vocab_size=len(entries), pad_token_id=1, **sizes
    )
    torch.manual_seed(0)
    transformers.AutoModel.from_config(config).save_pretrained(folder)
    return folder
