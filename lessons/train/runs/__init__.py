"""From the settings to a visitor's training runs, and from those to the reports that the views draw."""
