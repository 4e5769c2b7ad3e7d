# `latsum sync` renews latsum's stages, and keeps yours. Settings go in params.yaml.
stages:
  code:
    cmd: python -m latsum run code
    deps: [latsum, models, pipeline, requirements.lock, params.yaml, '${download.path}']
    outs:
      - code.yaml: {cache: false}
  download:
    cmd: python -m latsum run download
    params:
      - code.yaml: [download]
      - download.source
      - download.path
      - download.encoding
      - download.document_column
      - download.file_column
      - download.summary_column
      - download.id_column
      - download.validation_share
      - download.test_share
      - download.seed
    deps:
      - ${download.path}
    outs:
      - data/download
      - data/skipped.parquet
      - data/overlaps.parquet
      - data/records/download.json
  tokenize:
    cmd: python -m latsum run tokenize
    params:
      - code.yaml: [tokenize]
      - tokenize.language
      - tokenize.abbreviations
      - tokenize.sentence_per_line
      - tokenize.input
      - download.source
    deps:
      - data/download
    outs:
      - data/tokenize
      - data/records/tokenize.json
  oracle:
    cmd: python -m latsum run oracle
    params:
      - code.yaml: [oracle]
      - oracle.measures
      - oracle.max_sentences
      - oracle.search
      - tokenize.language
    deps:
      - data/tokenize
    outs:
      - data/oracle
      - data/records/oracle.json
  predict_lead3:
    foreach: ${runs.lead3}
    do:
      cmd: python -m latsum run predict_lead3@${item}
      params:
        - code.yaml: [predict_lead3]
        - predict.words
      deps:
        - data/tokenize
      outs:
        - data/predict/lead3/seed-${item}
        - data/records/predict_lead3@${item}.json
  score_lead3:
    foreach: ${runs.lead3}
    do:
      cmd: python -m latsum run score_lead3@${item}
      params:
        - code.yaml: [score_lead3]
        - score.engine
        - score.su4
        - predict.words
        - tokenize.language
      deps:
        - data/tokenize
        - data/predict/lead3/seed-${item}
      outs:
        - data/score/lead3/seed-${item}
        - data/totals/lead3/seed-${item}
        - data/records/score_lead3@${item}.json
  predict_lead:
    foreach: ${runs.lead}
    do:
      cmd: python -m latsum run predict_lead@${item}
      params:
        - code.yaml: [predict_lead]
        - predict.words
        - tokenize.language
      deps:
        - data/tokenize
      outs:
        - data/predict/lead/seed-${item}
        - data/records/predict_lead@${item}.json
  score_lead:
    foreach: ${runs.lead}
    do:
      cmd: python -m latsum run score_lead@${item}
      params:
        - code.yaml: [score_lead]
        - score.engine
        - score.su4
        - predict.words
        - tokenize.language
      deps:
        - data/tokenize
        - data/predict/lead/seed-${item}
      outs:
        - data/score/lead/seed-${item}
        - data/totals/lead/seed-${item}
        - data/records/score_lead@${item}.json
  predict_lexrank:
    foreach: ${runs.lexrank}
    do:
      cmd: python -m latsum run predict_lexrank@${item}
      params:
        - code.yaml: [predict_lexrank]
        - predict.words
        - predict.trigram_blocking
        - predict.sentences
        - tokenize.language
      deps:
        - data/tokenize
      outs:
        - data/predict/lexrank/seed-${item}
        - data/records/predict_lexrank@${item}.json
  score_lexrank:
    foreach: ${runs.lexrank}
    do:
      cmd: python -m latsum run score_lexrank@${item}
      params:
        - code.yaml: [score_lexrank]
        - score.engine
        - score.su4
        - predict.words
        - tokenize.language
      deps:
        - data/tokenize
        - data/predict/lexrank/seed-${item}
      outs:
        - data/score/lexrank/seed-${item}
        - data/totals/lexrank/seed-${item}
        - data/records/score_lexrank@${item}.json
  predict_textrank:
    foreach: ${runs.textrank}
    do:
      cmd: python -m latsum run predict_textrank@${item}
      params:
        - code.yaml: [predict_textrank]
        - predict.words
        - predict.trigram_blocking
        - predict.sentences
        - tokenize.language
      deps:
        - data/tokenize
      outs:
        - data/predict/textrank/seed-${item}
        - data/records/predict_textrank@${item}.json
  score_textrank:
    foreach: ${runs.textrank}
    do:
      cmd: python -m latsum run score_textrank@${item}
      params:
        - code.yaml: [score_textrank]
        - score.engine
        - score.su4
        - predict.words
        - tokenize.language
      deps:
        - data/tokenize
        - data/predict/textrank/seed-${item}
      outs:
        - data/score/textrank/seed-${item}
        - data/totals/textrank/seed-${item}
        - data/records/score_textrank@${item}.json
  predict_shipped:
    foreach: ${runs.shipped}
    do:
      cmd: python -m latsum run predict_shipped@${item}
      params:
        - code.yaml: [predict_shipped]
        - predict.words
        - tokenize.language
      deps:
        - data/tokenize
      outs:
        - data/predict/shipped/seed-${item}
        - data/records/predict_shipped@${item}.json
  score_shipped:
    foreach: ${runs.shipped}
    do:
      cmd: python -m latsum run score_shipped@${item}
      params:
        - code.yaml: [score_shipped]
        - score.engine
        - score.su4
        - predict.words
        - tokenize.language
      deps:
        - data/tokenize
        - data/predict/shipped/seed-${item}
      outs:
        - data/score/shipped/seed-${item}
        - data/totals/shipped/seed-${item}
        - data/records/score_shipped@${item}.json
  predict_oracle:
    foreach: ${runs.oracle}
    do:
      cmd: python -m latsum run predict_oracle@${item}
      params:
        - code.yaml: [predict_oracle]
        - predict.words
        - oracle.measures
        - oracle.max_sentences
        - oracle.search
        - tokenize.language
      deps:
        - data/tokenize
        - data/oracle
      outs:
        - data/predict/oracle/seed-${item}
        - data/records/predict_oracle@${item}.json
  score_oracle:
    foreach: ${runs.oracle}
    do:
      cmd: python -m latsum run score_oracle@${item}
      params:
        - code.yaml: [score_oracle]
        - score.engine
        - score.su4
        - predict.words
        - tokenize.language
      deps:
        - data/tokenize
        - data/predict/oracle/seed-${item}
      outs:
        - data/score/oracle/seed-${item}
        - data/totals/oracle/seed-${item}
        - data/records/score_oracle@${item}.json
  vocabulary:
    foreach: ${runs.extract}
    do:
      cmd: python -m latsum run vocabulary@${item}
      params:
        - code.yaml: [vocabulary]
        - vocabulary.size
        - vocabulary.min_count
      deps:
        - data/tokenize
      outs:
        - data/vocabulary/seed-${item}
        - data/records/vocabulary@${item}.json
  embeddings:
    foreach: ${runs.extract}
    do:
      cmd: python -m latsum run embeddings@${item}
      params:
        - code.yaml: [embeddings]
        - embeddings.source
        - embeddings.dimension
        - embeddings.path
        - embeddings.epochs
        - embeddings.min_count
      deps:
        - data/tokenize
        - data/vocabulary/seed-${item}
        - ${embeddings.path}
      outs:
        - data/embeddings/seed-${item}
        - data/records/embeddings@${item}.json
  extractor:
    foreach: ${runs.extract}
    do:
      cmd: python -m latsum run extractor@${item}
      params:
        - code.yaml: [extractor]
        - extractor.dropout
        - extractor.word_dropout
        - extractor.feedback
        - extractor.hidden_size
        - extractor.max_words
        - extractor.epochs
        - extractor.batch_size
        - extractor.optimizer
        - extractor.lr
        - extractor.max_sentences
        - extractor.validation_sentences
        - tokenize.language
        - tokenize.abbreviations
        - tokenize.sentence_per_line
      deps:
        - data/tokenize
        - data/oracle
        - data/embeddings/seed-${item}
      outs:
        - data/models/extract/seed-${item}
        - data/records/extractor@${item}.json
  rank_extract:
    foreach: ${runs.extract}
    do:
      cmd: python -m latsum run rank_extract@${item}
      params:
        - code.yaml: [rank_extract]
      deps:
        - data/tokenize
        - data/models/extract/seed-${item}
      outs:
        - data/rank/extract/seed-${item}
        - data/records/rank_extract@${item}.json
  predict_extract:
    foreach: ${runs.extract}
    do:
      cmd: python -m latsum run predict_extract@${item}
      params:
        - code.yaml: [predict_extract]
        - predict.words
        - predict.trigram_blocking
        - predict.sentences
        - tokenize.language
      deps:
        - data/tokenize
        - data/rank/extract/seed-${item}
      outs:
        - data/predict/extract/seed-${item}
        - data/records/predict_extract@${item}.json
  score_extract:
    foreach: ${runs.extract}
    do:
      cmd: python -m latsum run score_extract@${item}
      params:
        - code.yaml: [score_extract]
        - score.engine
        - score.su4
        - predict.words
        - tokenize.language
      deps:
        - data/tokenize
        - data/predict/extract/seed-${item}
      outs:
        - data/score/extract/seed-${item}
        - data/totals/extract/seed-${item}
        - data/records/score_extract@${item}.json
  extractor_marginal:
    foreach: ${runs.extract_marginal}
    do:
      cmd: python -m latsum run extractor_marginal@${item}
      params:
        - code.yaml: [extractor_marginal]
      deps:
        - data/models/extract/seed-${item}
      outs:
        - data/models/extract_marginal/seed-${item}
        - data/records/extractor_marginal@${item}.json
  rank_extract_marginal:
    foreach: ${runs.extract_marginal}
    do:
      cmd: python -m latsum run rank_extract_marginal@${item}
      params:
        - code.yaml: [rank_extract_marginal]
      deps:
        - data/tokenize
        - data/models/extract_marginal/seed-${item}
      outs:
        - data/rank/extract_marginal/seed-${item}
        - data/records/rank_extract_marginal@${item}.json
  predict_extract_marginal:
    foreach: ${runs.extract_marginal}
    do:
      cmd: python -m latsum run predict_extract_marginal@${item}
      params:
        - code.yaml: [predict_extract_marginal]
        - predict.words
        - predict.trigram_blocking
        - predict.sentences
        - tokenize.language
      deps:
        - data/tokenize
        - data/rank/extract_marginal/seed-${item}
      outs:
        - data/predict/extract_marginal/seed-${item}
        - data/records/predict_extract_marginal@${item}.json
  score_extract_marginal:
    foreach: ${runs.extract_marginal}
    do:
      cmd: python -m latsum run score_extract_marginal@${item}
      params:
        - code.yaml: [score_extract_marginal]
        - score.engine
        - score.su4
        - predict.words
        - tokenize.language
      deps:
        - data/tokenize
        - data/predict/extract_marginal/seed-${item}
      outs:
        - data/score/extract_marginal/seed-${item}
        - data/totals/extract_marginal/seed-${item}
        - data/records/score_extract_marginal@${item}.json
  pairs:
    foreach: ${runs.latent}
    do:
      cmd: python -m latsum run pairs@${item}
      params:
        - code.yaml: [pairs]
        - pairs.measures
        - pairs.min_score
        - tokenize.language
      deps:
        - data/tokenize
      outs:
        - data/pairs/seed-${item}
        - data/records/pairs@${item}.json
  compressor:
    foreach: ${runs.latent}
    do:
      cmd: python -m latsum run compressor@${item}
      params:
        - code.yaml: [compressor]
        - compressor.hidden_size
        - compressor.output_words
        - compressor.copying
        - compressor.keeps_place
        - compressor.max_source_words
        - compressor.max_target_words
        - compressor.dropout
        - compressor.epochs
        - compressor.batch_size
        - compressor.optimizer
        - compressor.lr
      deps:
        - data/pairs/seed-${item}
        - data/embeddings/seed-${item}
      outs:
        - data/models/compressor/seed-${item}
        - data/records/compressor@${item}.json
  rewards:
    foreach: ${runs.latent}
    do:
      cmd: python -m latsum run rewards@${item}
      params:
        - code.yaml: [rewards]
        - rewards.max_sentences
      deps:
        - data/tokenize
        - data/models/compressor/seed-${item}
      outs:
        - data/rewards/seed-${item}
        - data/records/rewards@${item}.json
  latent:
    foreach: ${runs.latent}
    do:
      cmd: python -m latsum run latent@${item}
      params:
        - code.yaml: [latent]
        - latent.alpha
        - latent.samples
        - latent.baseline
        - latent.standardize
        - latent.label_weight
        - latent.dropout
        - latent.word_dropout
        - latent.feedback
        - latent.epochs
        - latent.batch_size
        - latent.optimizer
        - latent.lr
        - latent.validation_sentences
        - latent.start_from
        - latent.train_sentence_encoder
      deps:
        - data/tokenize
        - data/oracle
        - data/models/extract/seed-${item}
        - data/rewards/seed-${item}
      outs:
        - data/models/latent/seed-${item}
        - data/records/latent@${item}.json
  rank_latent:
    foreach: ${runs.latent}
    do:
      cmd: python -m latsum run rank_latent@${item}
      params:
        - code.yaml: [rank_latent]
      deps:
        - data/tokenize
        - data/models/latent/seed-${item}
      outs:
        - data/rank/latent/seed-${item}
        - data/records/rank_latent@${item}.json
  predict_latent:
    foreach: ${runs.latent}
    do:
      cmd: python -m latsum run predict_latent@${item}
      params:
        - code.yaml: [predict_latent]
        - predict.words
        - predict.trigram_blocking
        - predict.sentences
        - tokenize.language
      deps:
        - data/tokenize
        - data/rank/latent/seed-${item}
      outs:
        - data/predict/latent/seed-${item}
        - data/records/predict_latent@${item}.json
  score_latent:
    foreach: ${runs.latent}
    do:
      cmd: python -m latsum run score_latent@${item}
      params:
        - code.yaml: [score_latent]
        - score.engine
        - score.su4
        - predict.words
        - tokenize.language
      deps:
        - data/tokenize
        - data/predict/latent/seed-${item}
      outs:
        - data/score/latent/seed-${item}
        - data/totals/latent/seed-${item}
        - data/records/score_latent@${item}.json
  latent_control:
    foreach: ${runs.latent_control}
    do:
      cmd: python -m latsum run latent_control@${item}
      params:
        - code.yaml: [latent_control]
        - latent.alpha
        - latent.dropout
        - latent.word_dropout
        - latent.feedback
        - latent.epochs
        - latent.batch_size
        - latent.optimizer
        - latent.lr
        - latent.validation_sentences
        - latent.start_from
        - latent.train_sentence_encoder
      deps:
        - data/tokenize
        - data/oracle
        - data/models/extract/seed-${item}
        - data/rewards/seed-${item}
      outs:
        - data/models/latent_control/seed-${item}
        - data/records/latent_control@${item}.json
  rank_latent_control:
    foreach: ${runs.latent_control}
    do:
      cmd: python -m latsum run rank_latent_control@${item}
      params:
        - code.yaml: [rank_latent_control]
      deps:
        - data/tokenize
        - data/models/latent_control/seed-${item}
      outs:
        - data/rank/latent_control/seed-${item}
        - data/records/rank_latent_control@${item}.json
  predict_latent_control:
    foreach: ${runs.latent_control}
    do:
      cmd: python -m latsum run predict_latent_control@${item}
      params:
        - code.yaml: [predict_latent_control]
        - predict.words
        - predict.trigram_blocking
        - predict.sentences
        - tokenize.language
      deps:
        - data/tokenize
        - data/rank/latent_control/seed-${item}
      outs:
        - data/predict/latent_control/seed-${item}
        - data/records/predict_latent_control@${item}.json
  score_latent_control:
    foreach: ${runs.latent_control}
    do:
      cmd: python -m latsum run score_latent_control@${item}
      params:
        - code.yaml: [score_latent_control]
        - score.engine
        - score.su4
        - predict.words
        - tokenize.language
      deps:
        - data/tokenize
        - data/predict/latent_control/seed-${item}
      outs:
        - data/score/latent_control/seed-${item}
        - data/totals/latent_control/seed-${item}
        - data/records/score_latent_control@${item}.json
  latent_tuned:
    foreach: ${runs.latent_tuned}
    do:
      cmd: python -m latsum run latent_tuned@${item}
      params:
        - code.yaml: [latent_tuned]
      deps:
        - data/tokenize
        - data/oracle
        - data/models/extract/seed-${item}
        - data/rewards/seed-${item}
      outs:
        - data/models/latent_tuned/seed-${item}
        - data/records/latent_tuned@${item}.json
  rank_latent_tuned:
    foreach: ${runs.latent_tuned}
    do:
      cmd: python -m latsum run rank_latent_tuned@${item}
      params:
        - code.yaml: [rank_latent_tuned]
      deps:
        - data/tokenize
        - data/models/latent_tuned/seed-${item}
      outs:
        - data/rank/latent_tuned/seed-${item}
        - data/records/rank_latent_tuned@${item}.json
  predict_latent_tuned:
    foreach: ${runs.latent_tuned}
    do:
      cmd: python -m latsum run predict_latent_tuned@${item}
      params:
        - code.yaml: [predict_latent_tuned]
        - predict.words
        - predict.trigram_blocking
        - predict.sentences
        - tokenize.language
      deps:
        - data/tokenize
        - data/rank/latent_tuned/seed-${item}
      outs:
        - data/predict/latent_tuned/seed-${item}
        - data/records/predict_latent_tuned@${item}.json
  score_latent_tuned:
    foreach: ${runs.latent_tuned}
    do:
      cmd: python -m latsum run score_latent_tuned@${item}
      params:
        - code.yaml: [score_latent_tuned]
        - score.engine
        - score.su4
        - predict.words
        - tokenize.language
      deps:
        - data/tokenize
        - data/predict/latent_tuned/seed-${item}
      outs:
        - data/score/latent_tuned/seed-${item}
        - data/totals/latent_tuned/seed-${item}
        - data/records/score_latent_tuned@${item}.json
  predict_latent_compress:
    foreach: ${runs.latent_compress}
    do:
      cmd: python -m latsum run predict_latent_compress@${item}
      params:
        - code.yaml: [predict_latent_compress]
        - latent_compress.beam_size
        - latent_compress.min_words
      deps:
        - data/predict/latent/seed-${item}
        - data/models/compressor/seed-${item}
      outs:
        - data/predict/latent_compress/seed-${item}
        - data/records/predict_latent_compress@${item}.json
  score_latent_compress:
    foreach: ${runs.latent_compress}
    do:
      cmd: python -m latsum run score_latent_compress@${item}
      params:
        - code.yaml: [score_latent_compress]
        - score.engine
        - score.su4
        - predict.words
        - tokenize.language
      deps:
        - data/tokenize
        - data/predict/latent_compress/seed-${item}
      outs:
        - data/score/latent_compress/seed-${item}
        - data/totals/latent_compress/seed-${item}
        - data/records/score_latent_compress@${item}.json
  expect:
    foreach: ${runs.expect}
    do:
      cmd: python -m latsum run expect@${item}
      params:
        - code.yaml: [expect]
        - expect.hidden_size
        - expect.layers
        - expect.most_sentences
        - expect.readable
        - expect.dropout
        - expect.word_dropout
        - expect.epochs
        - expect.batch_size
        - expect.optimizer
        - expect.lr
        - expect.start_from
        - expect.vocabulary_size
        - expect.min_count
        - expect.max_sentences
        - tokenize.language
        - tokenize.abbreviations
        - tokenize.sentence_per_line
        - download.source
      deps:
        - data/tokenize
        - data/oracle
      outs:
        - data/models/expect/seed-${item}
        - data/records/expect@${item}.json
  rank_expect:
    foreach: ${runs.expect}
    do:
      cmd: python -m latsum run rank_expect@${item}
      params:
        - code.yaml: [rank_expect]
      deps:
        - data/tokenize
        - data/models/expect/seed-${item}
      outs:
        - data/rank/expect/seed-${item}
        - data/records/rank_expect@${item}.json
  predict_expect:
    foreach: ${runs.expect}
    do:
      cmd: python -m latsum run predict_expect@${item}
      params:
        - code.yaml: [predict_expect]
        - predict.words
        - predict.trigram_blocking
      deps:
        - data/tokenize
        - data/models/expect/seed-${item}
      outs:
        - data/predict/expect/seed-${item}
        - data/records/predict_expect@${item}.json
  score_expect:
    foreach: ${runs.expect}
    do:
      cmd: python -m latsum run score_expect@${item}
      params:
        - code.yaml: [score_expect]
        - score.engine
        - score.su4
        - predict.words
        - tokenize.language
      deps:
        - data/tokenize
        - data/predict/expect/seed-${item}
      outs:
        - data/score/expect/seed-${item}
        - data/totals/expect/seed-${item}
        - data/records/score_expect@${item}.json
  extract_cnn:
    foreach: ${runs.extract_cnn}
    do:
      cmd: python -m latsum run extract_cnn@${item}
      params:
        - code.yaml: [extract_cnn]
        - tokenize.language
        - tokenize.abbreviations
        - tokenize.sentence_per_line
      deps:
        - data/tokenize
        - data/oracle
      outs:
        - data/models/extract_cnn/seed-${item}
        - data/records/extract_cnn@${item}.json
  rank_extract_cnn:
    foreach: ${runs.extract_cnn}
    do:
      cmd: python -m latsum run rank_extract_cnn@${item}
      params:
        - code.yaml: [rank_extract_cnn]
      deps:
        - data/tokenize
        - data/models/extract_cnn/seed-${item}
      outs:
        - data/rank/extract_cnn/seed-${item}
        - data/records/rank_extract_cnn@${item}.json
  predict_extract_cnn:
    foreach: ${runs.extract_cnn}
    do:
      cmd: python -m latsum run predict_extract_cnn@${item}
      params:
        - code.yaml: [predict_extract_cnn]
        - predict.words
        - predict.trigram_blocking
        - predict.sentences
        - tokenize.language
      deps:
        - data/tokenize
        - data/rank/extract_cnn/seed-${item}
      outs:
        - data/predict/extract_cnn/seed-${item}
        - data/records/predict_extract_cnn@${item}.json
  score_extract_cnn:
    foreach: ${runs.extract_cnn}
    do:
      cmd: python -m latsum run score_extract_cnn@${item}
      params:
        - code.yaml: [score_extract_cnn]
        - score.engine
        - score.su4
        - predict.words
        - tokenize.language
      deps:
        - data/tokenize
        - data/predict/extract_cnn/seed-${item}
      outs:
        - data/score/extract_cnn/seed-${item}
        - data/totals/extract_cnn/seed-${item}
        - data/records/score_extract_cnn@${item}.json
  summarunner:
    foreach: ${runs.summarunner}
    do:
      cmd: python -m latsum run summarunner@${item}
      params:
        - code.yaml: [summarunner]
        - tokenize.language
        - tokenize.abbreviations
        - tokenize.sentence_per_line
      deps:
        - data/tokenize
        - data/oracle
      outs:
        - data/models/summarunner/seed-${item}
        - data/records/summarunner@${item}.json
  rank_summarunner:
    foreach: ${runs.summarunner}
    do:
      cmd: python -m latsum run rank_summarunner@${item}
      params:
        - code.yaml: [rank_summarunner]
      deps:
        - data/tokenize
        - data/models/summarunner/seed-${item}
      outs:
        - data/rank/summarunner/seed-${item}
        - data/records/rank_summarunner@${item}.json
  predict_summarunner:
    foreach: ${runs.summarunner}
    do:
      cmd: python -m latsum run predict_summarunner@${item}
      params:
        - code.yaml: [predict_summarunner]
        - predict.words
        - predict.trigram_blocking
        - predict.sentences
        - tokenize.language
      deps:
        - data/tokenize
        - data/rank/summarunner/seed-${item}
      outs:
        - data/predict/summarunner/seed-${item}
        - data/records/predict_summarunner@${item}.json
  score_summarunner:
    foreach: ${runs.summarunner}
    do:
      cmd: python -m latsum run score_summarunner@${item}
      params:
        - code.yaml: [score_summarunner]
        - score.engine
        - score.su4
        - predict.words
        - tokenize.language
      deps:
        - data/tokenize
        - data/predict/summarunner/seed-${item}
      outs:
        - data/score/summarunner/seed-${item}
        - data/totals/summarunner/seed-${item}
        - data/records/score_summarunner@${item}.json
  candidates:
    foreach: ${runs.refresh}
    do:
      cmd: python -m latsum run candidates@${item}
      params:
        - code.yaml: [candidates]
        - tokenize.language
      deps:
        - data/tokenize
      outs:
        - data/candidates/seed-${item}
        - data/records/candidates@${item}.json
  refresh:
    foreach: ${runs.refresh}
    do:
      cmd: python -m latsum run refresh@${item}
      params:
        - code.yaml: [refresh]
        - tokenize.language
        - tokenize.abbreviations
        - tokenize.sentence_per_line
      deps:
        - data/tokenize
        - data/candidates/seed-${item}
      outs:
        - data/models/refresh/seed-${item}
        - data/records/refresh@${item}.json
  rank_refresh:
    foreach: ${runs.refresh}
    do:
      cmd: python -m latsum run rank_refresh@${item}
      params:
        - code.yaml: [rank_refresh]
      deps:
        - data/tokenize
        - data/models/refresh/seed-${item}
      outs:
        - data/rank/refresh/seed-${item}
        - data/records/rank_refresh@${item}.json
  predict_refresh:
    foreach: ${runs.refresh}
    do:
      cmd: python -m latsum run predict_refresh@${item}
      params:
        - code.yaml: [predict_refresh]
        - predict.words
        - predict.trigram_blocking
        - predict.sentences
        - tokenize.language
      deps:
        - data/tokenize
        - data/rank/refresh/seed-${item}
      outs:
        - data/predict/refresh/seed-${item}
        - data/records/predict_refresh@${item}.json
  score_refresh:
    foreach: ${runs.refresh}
    do:
      cmd: python -m latsum run score_refresh@${item}
      params:
        - code.yaml: [score_refresh]
        - score.engine
        - score.su4
        - predict.words
        - tokenize.language
      deps:
        - data/tokenize
        - data/predict/refresh/seed-${item}
      outs:
        - data/score/refresh/seed-${item}
        - data/totals/refresh/seed-${item}
        - data/records/score_refresh@${item}.json
  bertsum:
    foreach: ${runs.bertsum}
    do:
      cmd: python -m latsum run bertsum@${item}
      params:
        - code.yaml: [bertsum]
        - tokenize.language
        - tokenize.abbreviations
        - tokenize.sentence_per_line
      deps:
        - data/tokenize
        - data/oracle
      outs:
        - data/models/bertsum/seed-${item}
        - data/records/bertsum@${item}.json
  rank_bertsum:
    foreach: ${runs.bertsum}
    do:
      cmd: python -m latsum run rank_bertsum@${item}
      params:
        - code.yaml: [rank_bertsum]
      deps:
        - data/tokenize
        - data/models/bertsum/seed-${item}
      outs:
        - data/rank/bertsum/seed-${item}
        - data/records/rank_bertsum@${item}.json
  predict_bertsum:
    foreach: ${runs.bertsum}
    do:
      cmd: python -m latsum run predict_bertsum@${item}
      params:
        - code.yaml: [predict_bertsum]
        - predict.words
        - predict.trigram_blocking
        - predict.sentences
        - tokenize.language
      deps:
        - data/tokenize
        - data/rank/bertsum/seed-${item}
      outs:
        - data/predict/bertsum/seed-${item}
        - data/records/predict_bertsum@${item}.json
  score_bertsum:
    foreach: ${runs.bertsum}
    do:
      cmd: python -m latsum run score_bertsum@${item}
      params:
        - code.yaml: [score_bertsum]
        - score.engine
        - score.su4
        - predict.words
        - tokenize.language
      deps:
        - data/tokenize
        - data/predict/bertsum/seed-${item}
      outs:
        - data/score/bertsum/seed-${item}
        - data/totals/bertsum/seed-${item}
        - data/records/score_bertsum@${item}.json
  abstract:
    foreach: ${runs.abstract}
    do:
      cmd: python -m latsum run abstract@${item}
      params:
        - code.yaml: [abstract]
        - tokenize.language
        - tokenize.abbreviations
        - tokenize.sentence_per_line
      deps:
        - data/tokenize
      outs:
        - data/models/abstract/seed-${item}
        - data/records/abstract@${item}.json
  predict_abstract:
    foreach: ${runs.abstract}
    do:
      cmd: python -m latsum run predict_abstract@${item}
      params:
        - code.yaml: [predict_abstract]
      deps:
        - data/tokenize
        - data/models/abstract/seed-${item}
      outs:
        - data/predict/abstract/seed-${item}
        - data/records/predict_abstract@${item}.json
  score_abstract:
    foreach: ${runs.abstract}
    do:
      cmd: python -m latsum run score_abstract@${item}
      params:
        - code.yaml: [score_abstract]
        - score.engine
        - score.su4
        - predict.words
        - tokenize.language
      deps:
        - data/tokenize
        - data/predict/abstract/seed-${item}
      outs:
        - data/score/abstract/seed-${item}
        - data/totals/abstract/seed-${item}
        - data/records/score_abstract@${item}.json
  pointer:
    foreach: ${runs.pointer_coverage}
    do:
      cmd: python -m latsum run pointer@${item}
      params:
        - code.yaml: [pointer]
        - tokenize.language
        - tokenize.abbreviations
        - tokenize.sentence_per_line
      deps:
        - data/tokenize
      outs:
        - data/models/pointer/seed-${item}
        - data/records/pointer@${item}.json
  pointer_coverage:
    foreach: ${runs.pointer_coverage}
    do:
      cmd: python -m latsum run pointer_coverage@${item}
      params:
        - code.yaml: [pointer_coverage]
      deps:
        - data/tokenize
        - data/models/pointer/seed-${item}
      outs:
        - data/models/pointer_coverage/seed-${item}
        - data/records/pointer_coverage@${item}.json
  predict_pointer_coverage:
    foreach: ${runs.pointer_coverage}
    do:
      cmd: python -m latsum run predict_pointer_coverage@${item}
      params:
        - code.yaml: [predict_pointer_coverage]
      deps:
        - data/tokenize
        - data/models/pointer_coverage/seed-${item}
      outs:
        - data/predict/pointer_coverage/seed-${item}
        - data/records/predict_pointer_coverage@${item}.json
  score_pointer_coverage:
    foreach: ${runs.pointer_coverage}
    do:
      cmd: python -m latsum run score_pointer_coverage@${item}
      params:
        - code.yaml: [score_pointer_coverage]
        - score.engine
        - score.su4
        - predict.words
        - tokenize.language
      deps:
        - data/tokenize
        - data/predict/pointer_coverage/seed-${item}
      outs:
        - data/score/pointer_coverage/seed-${item}
        - data/totals/pointer_coverage/seed-${item}
        - data/records/score_pointer_coverage@${item}.json
  abstract_ml:
    foreach: ${runs.abstract_rl}
    do:
      cmd: python -m latsum run abstract_ml@${item}
      params:
        - code.yaml: [abstract_ml]
        - tokenize.language
        - tokenize.abbreviations
        - tokenize.sentence_per_line
      deps:
        - data/tokenize
      outs:
        - data/models/abstract_ml/seed-${item}
        - data/records/abstract_ml@${item}.json
  abstract_rl:
    foreach: ${runs.abstract_rl}
    do:
      cmd: python -m latsum run abstract_rl@${item}
      params:
        - code.yaml: [abstract_rl]
      deps:
        - data/tokenize
        - data/models/abstract_ml/seed-${item}
      outs:
        - data/models/abstract_rl/seed-${item}
        - data/records/abstract_rl@${item}.json
  predict_abstract_rl:
    foreach: ${runs.abstract_rl}
    do:
      cmd: python -m latsum run predict_abstract_rl@${item}
      params:
        - code.yaml: [predict_abstract_rl]
      deps:
        - data/tokenize
        - data/models/abstract_rl/seed-${item}
      outs:
        - data/predict/abstract_rl/seed-${item}
        - data/records/predict_abstract_rl@${item}.json
  score_abstract_rl:
    foreach: ${runs.abstract_rl}
    do:
      cmd: python -m latsum run score_abstract_rl@${item}
      params:
        - code.yaml: [score_abstract_rl]
        - score.engine
        - score.su4
        - predict.words
        - tokenize.language
      deps:
        - data/tokenize
        - data/predict/abstract_rl/seed-${item}
      outs:
        - data/score/abstract_rl/seed-${item}
        - data/totals/abstract_rl/seed-${item}
        - data/records/score_abstract_rl@${item}.json
  abstract_ml_rl:
    foreach: ${runs.abstract_ml_rl}
    do:
      cmd: python -m latsum run abstract_ml_rl@${item}
      params:
        - code.yaml: [abstract_ml_rl]
      deps:
        - data/tokenize
        - data/models/abstract_ml/seed-${item}
      outs:
        - data/models/abstract_ml_rl/seed-${item}
        - data/records/abstract_ml_rl@${item}.json
  predict_abstract_ml_rl:
    foreach: ${runs.abstract_ml_rl}
    do:
      cmd: python -m latsum run predict_abstract_ml_rl@${item}
      params:
        - code.yaml: [predict_abstract_ml_rl]
      deps:
        - data/tokenize
        - data/models/abstract_ml_rl/seed-${item}
      outs:
        - data/predict/abstract_ml_rl/seed-${item}
        - data/records/predict_abstract_ml_rl@${item}.json
  score_abstract_ml_rl:
    foreach: ${runs.abstract_ml_rl}
    do:
      cmd: python -m latsum run score_abstract_ml_rl@${item}
      params:
        - code.yaml: [score_abstract_ml_rl]
        - score.engine
        - score.su4
        - predict.words
        - tokenize.language
      deps:
        - data/tokenize
        - data/predict/abstract_ml_rl/seed-${item}
      outs:
        - data/score/abstract_ml_rl/seed-${item}
        - data/totals/abstract_ml_rl/seed-${item}
        - data/records/score_abstract_ml_rl@${item}.json
  score_outside:
    foreach: ${runs.outside}
    do:
      cmd: python -m latsum run score_outside@${item}
      params:
        - code.yaml: [score_outside]
        - score.engine
        - score.su4
        - predict.words
        - tokenize.language
        - tokenize.abbreviations
        - outside.path
      deps:
        - data/tokenize
        - ${outside.path}
      outs:
        - data/score/outside/seed-${item}
        - data/totals/outside/seed-${item}
        - data/records/score_outside@${item}.json
  measure_lead3:
    matrix: {metric: '${score.metrics}', seed: '${runs.lead3}'}
    cmd: python -m latsum run measure_lead3@${item.metric}-${item.seed}
    params:
      - code.yaml: ['measure_lead3@${item.metric}']
      - score.sample
    deps:
      - data/tokenize
      - data/score/lead3/seed-${item.seed}
    outs:
      - data/measures/${item.metric}/lead3/seed-${item.seed}
      - data/records/measure_lead3@${item.metric}-${item.seed}.json
  measure_lead:
    matrix: {metric: '${score.metrics}', seed: '${runs.lead}'}
    cmd: python -m latsum run measure_lead@${item.metric}-${item.seed}
    params:
      - code.yaml: ['measure_lead@${item.metric}']
      - score.sample
    deps:
      - data/tokenize
      - data/score/lead/seed-${item.seed}
    outs:
      - data/measures/${item.metric}/lead/seed-${item.seed}
      - data/records/measure_lead@${item.metric}-${item.seed}.json
  measure_lexrank:
    matrix: {metric: '${score.metrics}', seed: '${runs.lexrank}'}
    cmd: python -m latsum run measure_lexrank@${item.metric}-${item.seed}
    params:
      - code.yaml: ['measure_lexrank@${item.metric}']
      - score.sample
    deps:
      - data/tokenize
      - data/score/lexrank/seed-${item.seed}
    outs:
      - data/measures/${item.metric}/lexrank/seed-${item.seed}
      - data/records/measure_lexrank@${item.metric}-${item.seed}.json
  measure_textrank:
    matrix: {metric: '${score.metrics}', seed: '${runs.textrank}'}
    cmd: python -m latsum run measure_textrank@${item.metric}-${item.seed}
    params:
      - code.yaml: ['measure_textrank@${item.metric}']
      - score.sample
    deps:
      - data/tokenize
      - data/score/textrank/seed-${item.seed}
    outs:
      - data/measures/${item.metric}/textrank/seed-${item.seed}
      - data/records/measure_textrank@${item.metric}-${item.seed}.json
  measure_shipped:
    matrix: {metric: '${score.metrics}', seed: '${runs.shipped}'}
    cmd: python -m latsum run measure_shipped@${item.metric}-${item.seed}
    params:
      - code.yaml: ['measure_shipped@${item.metric}']
      - score.sample
    deps:
      - data/tokenize
      - data/score/shipped/seed-${item.seed}
    outs:
      - data/measures/${item.metric}/shipped/seed-${item.seed}
      - data/records/measure_shipped@${item.metric}-${item.seed}.json
  measure_oracle:
    matrix: {metric: '${score.metrics}', seed: '${runs.oracle}'}
    cmd: python -m latsum run measure_oracle@${item.metric}-${item.seed}
    params:
      - code.yaml: ['measure_oracle@${item.metric}']
      - score.sample
    deps:
      - data/tokenize
      - data/score/oracle/seed-${item.seed}
    outs:
      - data/measures/${item.metric}/oracle/seed-${item.seed}
      - data/records/measure_oracle@${item.metric}-${item.seed}.json
  measure_extract:
    matrix: {metric: '${score.metrics}', seed: '${runs.extract}'}
    cmd: python -m latsum run measure_extract@${item.metric}-${item.seed}
    params:
      - code.yaml: ['measure_extract@${item.metric}']
      - score.sample
    deps:
      - data/tokenize
      - data/score/extract/seed-${item.seed}
    outs:
      - data/measures/${item.metric}/extract/seed-${item.seed}
      - data/records/measure_extract@${item.metric}-${item.seed}.json
  measure_extract_marginal:
    matrix: {metric: '${score.metrics}', seed: '${runs.extract_marginal}'}
    cmd: python -m latsum run measure_extract_marginal@${item.metric}-${item.seed}
    params:
      - code.yaml: ['measure_extract_marginal@${item.metric}']
      - score.sample
    deps:
      - data/tokenize
      - data/score/extract_marginal/seed-${item.seed}
    outs:
      - data/measures/${item.metric}/extract_marginal/seed-${item.seed}
      - data/records/measure_extract_marginal@${item.metric}-${item.seed}.json
  measure_latent:
    matrix: {metric: '${score.metrics}', seed: '${runs.latent}'}
    cmd: python -m latsum run measure_latent@${item.metric}-${item.seed}
    params:
      - code.yaml: ['measure_latent@${item.metric}']
      - score.sample
    deps:
      - data/tokenize
      - data/score/latent/seed-${item.seed}
    outs:
      - data/measures/${item.metric}/latent/seed-${item.seed}
      - data/records/measure_latent@${item.metric}-${item.seed}.json
  measure_latent_control:
    matrix: {metric: '${score.metrics}', seed: '${runs.latent_control}'}
    cmd: python -m latsum run measure_latent_control@${item.metric}-${item.seed}
    params:
      - code.yaml: ['measure_latent_control@${item.metric}']
      - score.sample
    deps:
      - data/tokenize
      - data/score/latent_control/seed-${item.seed}
    outs:
      - data/measures/${item.metric}/latent_control/seed-${item.seed}
      - data/records/measure_latent_control@${item.metric}-${item.seed}.json
  measure_latent_tuned:
    matrix: {metric: '${score.metrics}', seed: '${runs.latent_tuned}'}
    cmd: python -m latsum run measure_latent_tuned@${item.metric}-${item.seed}
    params:
      - code.yaml: ['measure_latent_tuned@${item.metric}']
      - score.sample
    deps:
      - data/tokenize
      - data/score/latent_tuned/seed-${item.seed}
    outs:
      - data/measures/${item.metric}/latent_tuned/seed-${item.seed}
      - data/records/measure_latent_tuned@${item.metric}-${item.seed}.json
  measure_latent_compress:
    matrix: {metric: '${score.metrics}', seed: '${runs.latent_compress}'}
    cmd: python -m latsum run measure_latent_compress@${item.metric}-${item.seed}
    params:
      - code.yaml: ['measure_latent_compress@${item.metric}']
      - score.sample
    deps:
      - data/tokenize
      - data/score/latent_compress/seed-${item.seed}
    outs:
      - data/measures/${item.metric}/latent_compress/seed-${item.seed}
      - data/records/measure_latent_compress@${item.metric}-${item.seed}.json
  measure_expect:
    matrix: {metric: '${score.metrics}', seed: '${runs.expect}'}
    cmd: python -m latsum run measure_expect@${item.metric}-${item.seed}
    params:
      - code.yaml: ['measure_expect@${item.metric}']
      - score.sample
    deps:
      - data/tokenize
      - data/score/expect/seed-${item.seed}
    outs:
      - data/measures/${item.metric}/expect/seed-${item.seed}
      - data/records/measure_expect@${item.metric}-${item.seed}.json
  measure_extract_cnn:
    matrix: {metric: '${score.metrics}', seed: '${runs.extract_cnn}'}
    cmd: python -m latsum run measure_extract_cnn@${item.metric}-${item.seed}
    params:
      - code.yaml: ['measure_extract_cnn@${item.metric}']
      - score.sample
    deps:
      - data/tokenize
      - data/score/extract_cnn/seed-${item.seed}
    outs:
      - data/measures/${item.metric}/extract_cnn/seed-${item.seed}
      - data/records/measure_extract_cnn@${item.metric}-${item.seed}.json
  measure_summarunner:
    matrix: {metric: '${score.metrics}', seed: '${runs.summarunner}'}
    cmd: python -m latsum run measure_summarunner@${item.metric}-${item.seed}
    params:
      - code.yaml: ['measure_summarunner@${item.metric}']
      - score.sample
    deps:
      - data/tokenize
      - data/score/summarunner/seed-${item.seed}
    outs:
      - data/measures/${item.metric}/summarunner/seed-${item.seed}
      - data/records/measure_summarunner@${item.metric}-${item.seed}.json
  measure_refresh:
    matrix: {metric: '${score.metrics}', seed: '${runs.refresh}'}
    cmd: python -m latsum run measure_refresh@${item.metric}-${item.seed}
    params:
      - code.yaml: ['measure_refresh@${item.metric}']
      - score.sample
    deps:
      - data/tokenize
      - data/score/refresh/seed-${item.seed}
    outs:
      - data/measures/${item.metric}/refresh/seed-${item.seed}
      - data/records/measure_refresh@${item.metric}-${item.seed}.json
  measure_bertsum:
    matrix: {metric: '${score.metrics}', seed: '${runs.bertsum}'}
    cmd: python -m latsum run measure_bertsum@${item.metric}-${item.seed}
    params:
      - code.yaml: ['measure_bertsum@${item.metric}']
      - score.sample
    deps:
      - data/tokenize
      - data/score/bertsum/seed-${item.seed}
    outs:
      - data/measures/${item.metric}/bertsum/seed-${item.seed}
      - data/records/measure_bertsum@${item.metric}-${item.seed}.json
  measure_abstract:
    matrix: {metric: '${score.metrics}', seed: '${runs.abstract}'}
    cmd: python -m latsum run measure_abstract@${item.metric}-${item.seed}
    params:
      - code.yaml: ['measure_abstract@${item.metric}']
      - score.sample
    deps:
      - data/tokenize
      - data/score/abstract/seed-${item.seed}
    outs:
      - data/measures/${item.metric}/abstract/seed-${item.seed}
      - data/records/measure_abstract@${item.metric}-${item.seed}.json
  measure_pointer_coverage:
    matrix: {metric: '${score.metrics}', seed: '${runs.pointer_coverage}'}
    cmd: python -m latsum run measure_pointer_coverage@${item.metric}-${item.seed}
    params:
      - code.yaml: ['measure_pointer_coverage@${item.metric}']
      - score.sample
    deps:
      - data/tokenize
      - data/score/pointer_coverage/seed-${item.seed}
    outs:
      - data/measures/${item.metric}/pointer_coverage/seed-${item.seed}
      - data/records/measure_pointer_coverage@${item.metric}-${item.seed}.json
  measure_abstract_rl:
    matrix: {metric: '${score.metrics}', seed: '${runs.abstract_rl}'}
    cmd: python -m latsum run measure_abstract_rl@${item.metric}-${item.seed}
    params:
      - code.yaml: ['measure_abstract_rl@${item.metric}']
      - score.sample
    deps:
      - data/tokenize
      - data/score/abstract_rl/seed-${item.seed}
    outs:
      - data/measures/${item.metric}/abstract_rl/seed-${item.seed}
      - data/records/measure_abstract_rl@${item.metric}-${item.seed}.json
  measure_abstract_ml_rl:
    matrix: {metric: '${score.metrics}', seed: '${runs.abstract_ml_rl}'}
    cmd: python -m latsum run measure_abstract_ml_rl@${item.metric}-${item.seed}
    params:
      - code.yaml: ['measure_abstract_ml_rl@${item.metric}']
      - score.sample
    deps:
      - data/tokenize
      - data/score/abstract_ml_rl/seed-${item.seed}
    outs:
      - data/measures/${item.metric}/abstract_ml_rl/seed-${item.seed}
      - data/records/measure_abstract_ml_rl@${item.metric}-${item.seed}.json
  measure_outside:
    matrix: {metric: '${score.metrics}', seed: '${runs.outside}'}
    cmd: python -m latsum run measure_outside@${item.metric}-${item.seed}
    params:
      - code.yaml: ['measure_outside@${item.metric}']
      - score.sample
    deps:
      - data/tokenize
      - data/score/outside/seed-${item.seed}
    outs:
      - data/measures/${item.metric}/outside/seed-${item.seed}
      - data/records/measure_outside@${item.metric}-${item.seed}.json
  report:
    cmd: python -m latsum run report
    params:
      - code.yaml: [report]
      - runs
      - report.split
      - score.metrics
      - tokenize.language
      - tokenize.abbreviations
      - tokenize.sentence_per_line
      - predict.words
      - predict.trigram_blocking
      - predict.sentences
      - extractor.max_sentences
      - extractor.max_words
      - rewards.max_sentences
      - expect.max_sentences
    deps:
      - data/skipped.parquet
      - data/overlaps.parquet
      - data/tokenize
      - data/oracle
      - data/score
      - data/totals
      - data/measures
      - data/models
    outs:
      - results/metrics.json: {cache: false}
      - results/best.json: {cache: false}
      - results/curves
      - results/plots
      - results/report.html
      - results/table.md: {cache: false}
      - results/table.csv: {cache: false}
      - results/table.tex: {cache: false}
      - data/records/report.json
    metrics:
      - results/validation.json: {cache: false}
plots:
  - ROUGE by system:
      template: results/plots/intervals.json
      x: F1
      y:
        results/plots/rouge.csv: system
  - ROUGE by budget:
      template: results/plots/by_system.json
      x: words
      y:
        results/plots/budgets.csv: mean_f
  - Positions of picked sentences:
      template: results/plots/by_system.json
      x: sentence
      y:
        results/plots/positions.csv: percent
  - Summary lengths:
      template: results/plots/by_system.json
      x: tokens
      y:
        results/plots/lengths.csv: percent
  - Reward in training:
      template: results/plots/by_system.json
      x: epoch
      y:
        results/plots/reward.csv: reward
  - results/curves:
      x: epoch
      y: value
