"""The controls that several views share. A control that only one view has is declared beside that view."""
