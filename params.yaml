# Edit a value and run `dvc repro`: only the stages that it affects run again.
# `latsum params` prints every section and key. Those that are left out here have their defaults.

# Each system's seeds. [1] switches a system on, and [] off.
runs:
  lead3: [1]
  lead: []
  lexrank: []
  textrank: []
  shipped: []
  oracle: [1]
  extract: [1]
  extract_marginal: [1]
  latent: [1]
  latent_control: []
  latent_tuned: []
  latent_compress: [1]
  expect: [1]
  extract_cnn: []
  summarunner: []
  refresh: []
  bertsum: []
  abstract: []
  pointer_coverage: []
  abstract_rl: []
  abstract_ml_rl: []
  outside: []

download:
  source: tables            # file, tables (train*, validation*, test*), stories, cnn_dailymail or corpora
  path: data/sample
  encoding: utf-8
  document_column: article
  file_column: null         # in its place, a column that names PDF, DOCX, HTML or text files within `path`
  summary_column: highlights # or a list of columns, for several references
  id_column: id             # null to make ids
  validation_share: 0.1     # these three draw the splits that the corpus lacks
  test_share: 0.1
  seed: 1

tokenize:
  language: en              # an ISO 639-1 code
  abbreviations: []         # your own, after which a sentence goes on, such as [Bhd., Kpt.]
  sentence_per_line: false  # true if each line of a document is one sentence
  input: auto               # raw, tokenized (lower case, spaced punctuation), or auto to judge

oracle:
  measures: [rouge1, rouge2] # sentences are added while the mean F1 of these rises
  max_sentences: null
  search: greedy            # greedy, or beam, which finds better sets more slowly

vocabulary:
  size: 2000
  min_count: 2

embeddings:
  source: corpus            # corpus trains fastText, file reads `path`, url downloads `url`
  dimension: 32
  path: data/vectors        # a .vec or .bin file; DVC watches it, so it must exist
  epochs: 100
  min_count: 2

# EXTRACT
extractor:
  dropout: 0.3
  word_dropout: 0.2
  feedback: label           # in summarizing: label (the paper's), probability or marginal
  hidden_size: 32
  max_words: 50             # of each sentence
  epochs: 10
  batch_size: 8
  optimizer: adam           # adam, muon, adagrad or sgd
  lr: 0.003
  max_sentences: 50         # of a document, in training; summarizing reads them all
  validation_sentences: 3   # the length of the summaries whose ROUGE picks the weights

pairs:
  measures: [rouge1, rouge2, rougeL] # a highlight's source is the sentence with the best mean F1
  min_score: 0.0            # pairs with a lower one, out of 100, are left out

compressor:
  hidden_size: 32
  output_words: 50          # it generates only the commonest words
  copying: true             # true lets it repeat any word of its source too
  keeps_place: true         # true draws its attention to the words that follow the one just written
  max_source_words: 50
  max_target_words: 30
  dropout: 0.3
  epochs: 8
  batch_size: 16
  optimizer: adam           # adam, muon, adagrad or sgd
  lr: 0.003

rewards:
  max_sentences: 50         # of a document; LATENT trains on these

# LATENT, and its control
latent:
  alpha: 0.72               # the reward is alpha * precision + (1 - alpha) * recall
  samples: 1                # summaries drawn for each document
  baseline: learned         # learned (the paper's regression), or other_samples' mean reward
  standardize: false        # with other_samples: divide a document's rewards by their spread
  label_weight: 0.0         # how much of EXTRACT's loss is added
  dropout: 0.3
  word_dropout: 0.2
  feedback: label           # in summarizing: label (the paper's), probability or marginal
  epochs: 40
  batch_size: 8
  optimizer: sgd            # adam, muon, adagrad or sgd
  lr: 0.3
  validation_sentences: 3
  start_from: extract       # extract, or extract_marginal, which has often trained for longer
  train_sentence_encoder: false # false is several times as fast, and holds each sentence's vector in memory

# LATENT+COMPRESS rewrites each of LATENT's sentences by beam search.
latent_compress:
  beam_size: 4
  min_words: 5

# EXPECT
expect:
  hidden_size: 64           # with start_from, this and layers must be the shipped model's
  layers: 2
  most_sentences: null      # it chooses each summary's length, up to this
  readable: true            # false decodes for ROUGE alone, with twins, scraps and dangling pronouns
  dropout: 0.1
  word_dropout: 0.2
  epochs: 4
  batch_size: 8
  optimizer: muon           # adam, muon, adagrad or sgd
  lr: 0.005
  start_from: null          # or shipped, which helps most on a small corpus
  vocabulary_size: 20000
  min_count: 2
  max_sentences: 80         # of a document, in training; summarizing reads them all

outside:
  path: outside             # summaries made elsewhere: a table, or a folder of them

predict:
  words: null               # one budget for every system's summaries, in place of any number of sentences
  trigram_blocking: false   # true passes over a sentence that repeats three words
  sentences: 3              # for the systems that rank sentences; auto fits each one's on validation

score:
  engine: perl              # perl (the official script), fast (equal to it) or rouge-score
  su4: false                # true adds ROUGE-SU4
  metrics: []               # any of repetition, bertscore, entailment and your own
  sample: null              # how many documents of a split those measures read; null for all

report:
  split: test               # validation while you choose settings, test for a finished system

# Where the work runs. A change here reruns nothing.
runtime:
  device: auto              # auto (CUDA where there is one), cpu, cuda or cuda:N
  workers: 1                # processes that work on a stage's shards
