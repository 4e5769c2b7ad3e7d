# Zhang et al. (2018) on the whole corpus. docs/method.md says which values are our assumptions.
runs:
  latent_tuned: []
download:
  source: cnn_dailymail
vocabulary:
  size: 100000
  min_count: 5
embeddings:
  source: url
  dimension: 300
extractor:
  hidden_size: 300
  max_sentences: 100
  max_words: 100
  dropout: 0.3
  word_dropout: 0.2
  feedback: label
  epochs: 10
  batch_size: 32
  optimizer: adam
  lr: 0.001
  clip_norm: 5.0
  validations_per_epoch: 1
  train_embeddings: true
compressor:
  hidden_size: 300
  output_words: 30000
  copying: false
  keeps_place: false
  max_source_words: 100
  max_target_words: 50
  dropout: 0.3
  epochs: 10
  batch_size: 64
  lr: 0.001
  lr_decay: false
  train_embeddings: true
rewards:
  max_sentences: 100
latent:
  alpha: 0.72
  start_from: extract
  train_sentence_encoder: true
  samples: 1
  baseline: learned
  standardize: false
  label_weight: 0.0
  dropout: 0.3
  word_dropout: 0.2
  feedback: label
  epochs: 5
  batch_size: 32
  optimizer: sgd
  lr: 0.01
  clip_norm: 5.0
  validations_per_epoch: 8  # so that a collapse is soon seen
  train_embeddings: true
expect:
  start_from: null
  fewest_sentences: 2
  most_sentences: 4
  readable: false
  min_count: 5
  epochs: 4
  batch_size: 16
predict:
  sentences: 3
  trigram_blocking: false
