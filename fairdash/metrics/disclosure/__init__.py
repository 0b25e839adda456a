"""Keeping figures on few people out of what is passed on, in a way that no arithmetic undoes."""
