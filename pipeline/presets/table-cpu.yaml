# Every system in the paper's table, for about 50,000 news articles on two cores.
extends: cpu
runs:
  extract_cnn: [1]
  summarunner: [1]
  refresh: [1]
  abstract: [1]
  pointer_coverage: [1]
  abstract_rl: [1]
  abstract_ml_rl: [1]
extract_cnn:
  vocabulary_size: 30000
  min_count: 5
  embedding_size: 64
  filters: 16
  hidden_size: 64
  max_sentences: 50
  max_words: 50
  dropout: 0.1
  epochs: 2
  batch_size: 32
  optimizer: muon
  lr: 0.005
  lr_decay: true
  validations_per_epoch: 2
summarunner:
  vocabulary_size: 30000
  min_count: 5
  embedding_size: 64
  hidden_size: 64
  max_sentences: 50
  max_words: 50
  dropout: 0.1
  epochs: 1
  batch_size: 32
  optimizer: muon
  lr: 0.005
  lr_decay: true
  validations_per_epoch: 2
refresh:
  vocabulary_size: 30000
  min_count: 5
  embedding_size: 64
  filters: 16
  hidden_size: 64
  max_sentences: 50
  max_words: 50
  dropout: 0.1
  epochs: 2
  batch_size: 32
  optimizer: muon
  lr: 0.005
  lr_decay: true
  validations_per_epoch: 2
abstract:
  vocabulary_size: 30000
  min_count: 5
  embedding_size: 64
  encoder_size: 64
  decoder_size: 128
  output_words: 2000
  max_source_words: 300
  max_target_words: 80
  training_documents:
  validation_documents: 1000
  epochs: 1
  batch_size: 32
  optimizer: muon
  lr: 0.007
  lr_decay: true
  validations_per_epoch: 5
  beam_size: 5
  min_words: 35
  max_words: 80
pointer:
  vocabulary_size: 30000
  min_count: 5
  embedding_size: 64
  encoder_size: 64
  decoder_size: 128
  output_words: 1000
  max_source_words: 300
  max_target_words: 80
  training_documents:
  validation_documents: 1000
  epochs: 2
  batch_size: 16
  optimizer: muon
  lr: 0.007
  lr_decay: true
  validations_per_epoch: 3
pointer_coverage:
  training_documents:
  validation_documents:
  epochs: 1
  batch_size: 32
  optimizer: adam
  lr: 0.001
  lr_decay: true
  validations_per_epoch: 5
  beam_size: 4
  min_words: 35
  max_words: 80
abstract_ml:
  vocabulary_size: 30000
  min_count: 5
  embedding_size: 64
  encoder_size: 64
  decoder_size: 128
  output_words: 1000
  max_source_words: 300
  max_target_words: 80
  training_documents:
  validation_documents: 1000
  epochs: 2
  batch_size: 16
  optimizer: muon
  lr: 0.007
  lr_decay: true
  validations_per_epoch: 3
abstract_rl:
  training_documents:
  validation_documents:
  epochs: 1
  batch_size: 32
  optimizer: adam
  lr: 0.0001
  lr_decay: true
  validations_per_epoch: 5
  beam_size: 5
  min_words: 35
  max_words: 80
abstract_ml_rl:
  training_documents:
  validation_documents:
  epochs: 1
  batch_size: 32
  optimizer: adam
  lr: 0.0001
  lr_decay: false
  validations_per_epoch: 5
  beam_size: 5
  min_words: 35
  max_words: 80
