"""Where each word of a batch goes in the tensor, and what a convolution makes of it."""
