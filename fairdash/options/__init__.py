"""How an option is declared, typed and parsed. Nothing heavy is imported here, so that help appears at once."""
