"""Practice: the kinds of question that homework has, with fresh numbers and a worked solution."""
