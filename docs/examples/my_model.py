from zlib import crc32

import torch
from torch import nn


class Ranker(nn.Module):
    def __init__(self, buckets=4096, size=32):
        super().__init__()
        self.words = nn.Embedding(buckets, size)
        self.context = nn.GRU(size, size, bidirectional=True)
        self.output = nn.Linear(2 * size, 1)

    def encode(self, sentence):
        ids = [crc32(word.encode()) % len(self.words.weight) for word in sentence.split()]
        return self.words.weight[ids].mean(dim=0)

    def forward(self, batch):
        documents = (torch.stack([self.encode(each) for each in own]) for own in batch.tokens)
        return [self.output(self.context(vectors)[0])[:, 0] for vectors in documents]

    def loss(self, batch):
        log_odds, labels = torch.cat(self(batch)), batch.labels[batch.mask]
        return nn.functional.binary_cross_entropy_with_logits(log_odds, labels)
