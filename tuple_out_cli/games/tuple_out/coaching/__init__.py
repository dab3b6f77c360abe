"""Coaching turns the solver's figures into advice, reviews, habits and a strategy card."""
