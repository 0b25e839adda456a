"""The formats of the files that users keep.

Each has its own schema, so that a rename in the code changes no file, and one `migrate` from its older versions.
"""
