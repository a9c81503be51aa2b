"""The Code tab: the page's run as Python, and its optimizer as Java."""
