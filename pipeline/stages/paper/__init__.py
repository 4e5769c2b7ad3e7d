"""The paper's three models, and the tables that they learn from."""
