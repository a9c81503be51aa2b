"""The stage, which shows a scene in the browser, and the parts from which scenes are built."""
