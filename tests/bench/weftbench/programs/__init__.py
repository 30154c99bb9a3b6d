"""Whole programs, written with one call for an operator: the measure of automatic fusion."""
