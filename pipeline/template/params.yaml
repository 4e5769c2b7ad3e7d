# Edit a value and run `dvc repro`: only the stages that it affects run again.
# As first written, the values suit the project's data. `latsum preset` writes ones for a large
# news corpus. `latsum check` finds misspelt keys and wrong values.

# Each system's seeds. [] switches a system off, with the stages that only it needs.
# latent builds on the same seed of extract; latent_tuned and latent_compress on that of latent.
runs:
  lead3: [1]
  # Baselines that need no training. shipped is the model that comes with latsum, as it is.
  lead: []
  lexrank: []
  textrank: []
  shipped: []
  oracle: [1]
  extract: [1]
  latent: [1]
  latent_tuned: []
  latent_compress: [1]
  expect: [1]
  # The systems that the paper compares with. abstract_ml_rl builds on the same seed of abstract_rl.
  extract_cnn: []
  summarunner: []
  refresh: []
  abstract: []
  pointer_coverage: []
  abstract_rl: []
  abstract_ml_rl: []
  # [1] adds the summaries at outside.path.
  outside: []

download:
  # file: one file in any format, or a folder of them, with or without splits
  # tables: files in `path` named train*, validation* and test*
  # stories: .story files or archives of them, at `path`
  # cnn_dailymail: the pinned Hugging Face copy; nothing below but shard_size is used
  source: tables
  path: data/sample
  encoding: utf-8
  # For tables. summary_column may be a list of columns. With id_column null, ids are made.
  document_column: article
  summary_column: highlights
  id_column: id
  # A column that says train, validation or test. null for none.
  split_column: null
  # For a corpus that comes with no split.
  validation_share: 0.1
  test_share: 0.1
  seed: 1
  # Documents in each piece of resumable work, in every later stage.
  shard_size: 2000

tokenize:
  # raw, tokenized (lower case, with spaces around punctuation), or auto to judge each split
  input: auto
  # An ISO 639-1 code. Any but en gets its own sentences, stems and ROUGE, which is not official.
  language: en
  # true: each line of a document is one sentence.
  sentence_per_line: false

oracle:
  # Sentences are added while the mean F1 of these measures rises.
  measures: [rouge1, rouge2]
  # null for no limit
  max_sentences: null

vocabulary:
  size: 2000
  min_count: 2

embeddings:
  # corpus: train fastText on the training split. file: read `path`. url: download `url`.
  source: corpus
  dimension: 32
  # A .vec (plain, .gz or .zip) or .bin file. DVC watches this path, so it must always exist.
  path: data/vectors
  url: https://dl.fbaipublicfiles.com/fasttext/vectors-english/wiki-news-300d-1M.vec.zip
  # For corpus. fastText repeats exactly only on one thread.
  epochs: 10
  min_count: 2
  subwords: false
  threads: 1

# EXTRACT
extractor:
  hidden_size: 32
  # Weights start uniform in +-init_scale / sqrt(columns).
  init_scale: 1.0
  # Training reads this many sentences of a document. Summarizing reads them all.
  max_sentences: 50
  # The words read of each sentence.
  max_words: 50
  dropout: 0.3
  word_dropout: 0.2
  # What stands in for the last sentence's label when it summarizes. marginal: both labels, by
  # their probabilities. probability: p(True) itself. label: the likelier one.
  feedback: marginal
  # The weights are kept whose validation summaries, of this length, have the best mean ROUGE.
  validation_sentences: 3
  # Every trained model has the keys from here on. The optimizer is adam, muon (both with betas),
  # adagrad or sgd. With lr_decay, the rate falls in a straight line to zero.
  epochs: 8
  batch_size: 8
  optimizer: adam
  lr: 0.003
  lr_decay: false
  betas: [0.9, 0.999]
  clip_norm: 5.0
  validations_per_epoch: 1
  train_embeddings: true
  threads: 1

pairs:
  # A highlight's source is the sentence with the best mean F1 of these measures.
  measures: [rouge1, rouge2, rougeL]

compressor:
  hidden_size: 32
  # It generates only the commonest words. With copying, it can repeat any word of its source.
  output_words: 200
  copying: true
  max_source_words: 50
  max_target_words: 30
  dropout: 0.1
  epochs: 5
  batch_size: 16
  optimizer: adam
  lr: 0.005
  lr_decay: false
  betas: [0.9, 0.999]
  clip_norm: 5.0
  validations_per_epoch: 1
  train_embeddings: true
  threads: 1

rewards:
  # The sentences of a document that are scored, and so the ones that LATENT trains on.
  max_sentences: 50

# LATENT, by the paper's recipe.
latent:
  # The reward is alpha * precision + (1 - alpha) * recall.
  alpha: 0.5
  # Summaries drawn for each document.
  samples: 1
  # learned: the paper's regression. other_samples: the mean reward of the document's other samples.
  baseline: learned
  # With other_samples: divide a document's rewards by their spread, so that documents count alike.
  standardize: false
  # How much of EXTRACT's loss on the oracle's labels is added to LATENT's.
  label_weight: 0.0
  dropout: 0.3
  word_dropout: 0.2
  feedback: marginal
  validation_sentences: 3
  epochs: 5
  batch_size: 8
  optimizer: sgd
  lr: 0.01
  lr_decay: false
  betas: [0.9, 0.999]
  clip_norm: 5.0
  validations_per_epoch: 1
  train_embeddings: true
  threads: 1

# LATENT again, with the same keys, by a recipe for less data.
latent_tuned:
  alpha: 0.8
  samples: 8
  baseline: other_samples
  standardize: true
  label_weight: 0.5
  dropout: 0.2
  word_dropout: 0.1
  feedback: marginal
  validation_sentences: 3
  epochs: 5
  batch_size: 8
  optimizer: adam
  lr: 0.001
  lr_decay: true
  betas: [0.9, 0.999]
  clip_norm: 5.0
  validations_per_epoch: 1
  train_embeddings: true
  threads: 1

# LATENT+COMPRESS rewrites each of LATENT's sentences by beam search.
latent_compress:
  beam_size: 4
  min_words: 5

# EXPECT
expect:
  # null to train from nothing, or shipped, which helps most on a little English news.
  start_from: null
  # The commonest stems, each in at least min_count documents. They are added to the shipped ones.
  vocabulary_size: 20000
  min_count: 2
  # With start_from, these two must be the shipped model's.
  hidden_size: 64
  layers: 2
  # Training reads this many sentences of a document. Summarizing reads them all.
  max_sentences: 80
  dropout: 0.1
  word_dropout: 0.2
  # It chooses each summary's length within these.
  fewest_sentences: 2
  most_sentences: 4
  # It tries every subset of this many likely sentences, or goes greedy where those are too many.
  candidates: 12
  epochs: 4
  batch_size: 8
  optimizer: muon
  lr: 0.005
  lr_decay: true
  betas: [0.9, 0.99]
  clip_norm: 1.0
  validations_per_epoch: 1
  train_embeddings: true
  threads: 1

# EXTRACT-CNN. It and the systems below count their own vocabulary and first word vectors.
extract_cnn:
  vocabulary_size: 2000
  min_count: 2
  embedding_size: 32
  # Convolutions of each width, from 1 to 7 words.
  filters: 8
  hidden_size: 32
  max_sentences: 50
  max_words: 50
  dropout: 0.3
  word_dropout: 0.2
  validation_sentences: 3
  epochs: 4
  batch_size: 8
  optimizer: adam
  lr: 0.003
  lr_decay: false
  betas: [0.9, 0.999]
  clip_norm: 5.0
  validations_per_epoch: 1
  train_embeddings: true
  threads: 1

# SummaRuNNer
summarunner:
  vocabulary_size: 2000
  min_count: 2
  embedding_size: 32
  hidden_size: 32
  max_sentences: 50
  max_words: 50
  dropout: 0.3
  word_dropout: 0.2
  validation_sentences: 3
  epochs: 4
  batch_size: 8
  optimizer: adam
  lr: 0.003
  lr_decay: false
  betas: [0.9, 0.999]
  clip_norm: 5.0
  validations_per_epoch: 1
  train_embeddings: true
  threads: 1

# REFRESH
refresh:
  # Subsets of a document's `pool` best sentences are scored, and the best `candidates` are kept.
  pool: 10
  fewest_sentences: 2
  most_sentences: 4
  candidates: 15
  vocabulary_size: 2000
  min_count: 2
  embedding_size: 32
  filters: 8
  hidden_size: 32
  max_sentences: 50
  max_words: 50
  dropout: 0.3
  word_dropout: 0.2
  validation_sentences: 3
  epochs: 4
  batch_size: 8
  optimizer: adam
  lr: 0.003
  lr_decay: false
  betas: [0.9, 0.999]
  clip_norm: 5.0
  validations_per_epoch: 1
  train_embeddings: true
  threads: 1

# Nallapati et al.'s abstractive model.
abstract:
  vocabulary_size: 2000
  min_count: 2
  embedding_size: 32
  # In each direction.
  encoder_size: 32
  decoder_size: 64
  # The commonest words, which it can write whether or not the document has them.
  output_words: 200
  # The tokens read of a document, and learnt of a summary.
  max_source_words: 100
  max_target_words: 50
  # It uses only the first so many documents. null for all.
  training_documents: null
  validation_documents: 500
  epochs: 4
  batch_size: 8
  optimizer: adam
  lr: 0.003
  lr_decay: false
  betas: [0.9, 0.999]
  clip_norm: 5.0
  validations_per_epoch: 1
  train_embeddings: true
  threads: 1
  # The search for a summary, and its length in tokens. These retrain nothing.
  beam_size: 4
  min_words: 10
  max_words: 50

# The pointer-generator, before coverage is added.
pointer:
  vocabulary_size: 2000
  min_count: 2
  embedding_size: 32
  encoder_size: 32
  decoder_size: 64
  output_words: 200
  max_source_words: 100
  max_target_words: 50
  training_documents: null
  validation_documents: 500
  epochs: 4
  batch_size: 8
  optimizer: adam
  lr: 0.003
  lr_decay: false
  betas: [0.9, 0.999]
  clip_norm: 5.0
  validations_per_epoch: 1
  train_embeddings: true
  threads: 1

pointer_coverage:
  coverage_weight: 1.0
  training_documents: null
  validation_documents: 500
  epochs: 1
  batch_size: 8
  optimizer: adam
  lr: 0.001
  lr_decay: false
  betas: [0.9, 0.999]
  clip_norm: 5.0
  validations_per_epoch: 1
  train_embeddings: true
  threads: 1
  beam_size: 4
  min_words: 10
  max_words: 50

# Paulus et al.'s model, as both abstract_rl and abstract_ml_rl start from it.
abstract_ml:
  # The share of steps at which it reads its own word in place of the reference's.
  own_words: 0.25
  vocabulary_size: 2000
  min_count: 2
  embedding_size: 32
  encoder_size: 32
  decoder_size: 64
  output_words: 200
  max_source_words: 100
  max_target_words: 50
  training_documents: null
  validation_documents: 500
  epochs: 4
  batch_size: 8
  optimizer: adam
  lr: 0.003
  lr_decay: false
  betas: [0.9, 0.999]
  clip_norm: 5.0
  validations_per_epoch: 1
  train_embeddings: true
  threads: 1

abstract_rl:
  # Likelihood's share of the loss. Self-critical ROUGE-L has the rest.
  likelihood_weight: 0.0
  training_documents: null
  validation_documents: 500
  epochs: 1
  batch_size: 8
  optimizer: adam
  lr: 0.0001
  lr_decay: false
  betas: [0.9, 0.999]
  clip_norm: 5.0
  validations_per_epoch: 1
  train_embeddings: true
  threads: 1
  beam_size: 4
  min_words: 10
  max_words: 50

abstract_ml_rl:
  likelihood_weight: 0.0016
  training_documents: null
  validation_documents: 500
  epochs: 1
  batch_size: 8
  optimizer: adam
  lr: 0.0001
  lr_decay: false
  betas: [0.9, 0.999]
  clip_norm: 5.0
  validations_per_epoch: 1
  train_embeddings: true
  threads: 1
  beam_size: 4
  min_words: 10
  max_words: 50

# Summaries made elsewhere. Each file is a row of the table, and covers a whole split, by id.
outside:
  # A table in any format, or a folder of them.
  path: outside
  id_column: id
  summary_column: summary
  encoding: utf-8

lead:
  # How many of a document's first sentences it takes.
  sentences: 3

shipped:
  # The length of its summary. null lets it choose.
  sentences: null

predict:
  # The length of the summaries of every system that ranks sentences: all extractors but expect.
  sentences: 3
  # true: pass over a sentence that shares three words in a row with a better one. For expect too.
  trigram_blocking: false

score:
  # perl: the official script. fast: built in, and equal to it. rouge-score: not the official measure.
  engine: perl

report:
  # Use validation while you choose settings, and test for a finished system.
  split: test

# DVC does not track this section, so a change here reruns nothing.
runtime:
  # auto (CUDA where there is one), cpu, cuda or cuda:N
  device: auto
  # Processes that work on a stage's shards.
  workers: 1
  # In place of device, as in ["cuda:0", "cuda:1"]. Each gets a process, or a share of the workers.
  devices: []
  # The URL of a `latsum scheduler`. Shards and training then go to the workers that join it.
  scheduler: null
  # How many seconds work may wait with no such worker alive.
  worker_wait: 600
  # The most training that a crash can lose.
  checkpoint_seconds: 60
