"""From a table, a model and settings to scored people and their audit."""
