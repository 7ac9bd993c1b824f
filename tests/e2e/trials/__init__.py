"""Scripted changes, honest and not, with the verdicts that are right for them (model-labelled)."""
