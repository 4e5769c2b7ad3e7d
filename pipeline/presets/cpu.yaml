# About 50,000 news articles on two cores. It leaves `download` as it is.
vocabulary:
  size: 30000
  min_count: 5
embeddings:
  source: corpus
  dimension: 64
  epochs: 1
  min_count: 5
extractor:
  hidden_size: 64
  max_sentences: 40
  max_words: 50
  epochs: 3
  batch_size: 32
  lr: 0.002
  feedback: label
  validations_per_epoch: 4
  train_embeddings: false
  threads: 1
compressor:
  hidden_size: 96
  output_words: 1000
  copying: true
  keeps_place: true
  max_source_words: 50
  max_target_words: 30
  dropout: 0.1
  epochs: 2
  batch_size: 64
  lr: 0.003
  lr_decay: true
  train_embeddings: false
  threads: 1
rewards:
  max_sentences: 40
latent:
  alpha: 0.72
  feedback: label
  start_from: extract_marginal
  train_sentence_encoder: false
  # The rate times the number of updates is the paper's, at 36,685 articles.
  epochs: 5
  batch_size: 32
  lr: 0.08
  validations_per_epoch: 2
  train_embeddings: false
  threads: 1
latent_tuned:
  epochs: 1
  batch_size: 32
  validations_per_epoch: 2
  train_embeddings: true
  threads: 1
expect:
  start_from: null
  fewest_sentences: 2
  most_sentences: 4
  readable: false
  min_count: 5
  epochs: 4
  batch_size: 16
runtime:
  workers: 2
