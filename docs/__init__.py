"""The scripts that write the generated parts of the manual."""
