"""Figures for files, drawn with matplotlib, which is loaded only when one is asked for."""
