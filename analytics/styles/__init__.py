"""Felder-Silverman learning styles: questionnaires, the ensemble, hints, clusters, routines."""
