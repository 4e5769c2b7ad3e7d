"""Zhang et al. (2018): extract (Section 2.1), compress (2.2), reward and latent (2.3)."""
