"""From words to a tensor, and the layers that read it. Read `equations.py` first.

`lookup.py` finds each word's vector, and `formats.py` lays a batch out as Deeplearning4j does.
`convolution.py` has the fast form of a convolution, for whole batches, and its gradients.
"""
