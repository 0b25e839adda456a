"""The remedies that fit on the training people, the search among them, and its result."""
