"""The torch models and their training loop. Nothing here knows Luigi or `params.yaml`."""
