"""Neural Latent Extractive Document Summarization (Zhang et al. 2018), section by section.

Departures, each explained in docs/method.md:
- The compressor is frozen, so its scores are stored once. Its decoder is not fed its attention.
- At small sizes, the compressor copies words. LATENT then has a higher rate, may start from later
  weights of EXTRACT, and leaves the sentence encoder as it is.
- `extract_marginal`, `latent_control` and `latent_tuned` are our own rows.

2.1  extract.py     EXTRACT, Equations 1 to 3
2.2  compress.py    the sentence compressor
2.3  reward.py      a summary's reward, Equations 4 to 7
     latent.py      LATENT's training by REINFORCE, Equations 8 and 9
3    validation.py  how each system's weights are chosen
     settings.py    every setting of these models
"""
