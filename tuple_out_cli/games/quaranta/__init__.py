"""Quaranta: its rules, engine, notation and bots."""
