"""Homework that marks itself: for Moodle, for Canvas, or on paper."""
