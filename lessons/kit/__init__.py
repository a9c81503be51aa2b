"""What all lessons share: controls and links, the stage, the palette and the experiment flow."""
