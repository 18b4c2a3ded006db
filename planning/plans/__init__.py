"""Assessments, snapshots, plan versions and decisions."""
