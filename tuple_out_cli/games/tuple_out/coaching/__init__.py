"""The solver's figures as advice, reasons and reviews."""
