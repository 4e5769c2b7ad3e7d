# The recipe of the shipped model `general`. `make general` lays out its corpora and runs it.
runs:
  lead3: []
  oracle: []
  extract: []
  extract_marginal: []
  latent: []
  latent_compress: []
  expect: [1]
download:
  source: corpora
  path: corpora
  document_column: document
  summary_column: summary
  validation_share: 0.02
expect:
  start_from: news
  weights: {cnndm: 1, cnn: 0.6, scitldr: 4, peps: 2, eips: 2, papers: 2, meetings: 1.5, stories: 6}
  stem_free_share: 0.12
  length_trust: 0.7
  min_count: 10
  max_sentences: 2000
  epochs: 1
  batch_words: 10000
  lr: 0.002
score:
  engine: fast
