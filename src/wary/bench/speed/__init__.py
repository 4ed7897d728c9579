"""How fast wary is, beside the stock pipeline, in one run and on the same frames."""
