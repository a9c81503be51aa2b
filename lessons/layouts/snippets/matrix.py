"""A convolution of typed numbers, as code for each framework."""

from looplab.engine import InputError
from looplab.engine.checks import Floats
from looplab.lessons.kit.declare.lesson import Snippet
from looplab.lessons.kit.declare.settings import Settings
from looplab.lessons.layouts.batch import chosen_convolution
from looplab.lessons.layouts.controls import POOLING
from looplab.lessons.layouts.model.convolution import Convolution
from looplab.lessons.layouts.views.cells import shape

MOST_NUMBERS = 2000  # that a snippet spells out


def snippets(settings: Settings) -> list[Snippet]:
    """Each leaves `output` [filters, rows, columns] before the ReLU, and `pooled` with the mask."""
    convolution, pooling = chosen_convolution(settings), settings[POOLING]
    if (count := convolution.x.size + convolution.kernels.size) > MOST_NUMBERS:
        raise InputError(
            f"The input and the kernels have {count:,} numbers, and the code spells out {MOST_NUMBERS:,} at "
            "most. Use a smaller input, or fewer filters."
        )
    stride, padding, dilation = zip(convolution.down, convolution.across, strict=True)
    kernels = "".join(f"    {each.tolist()},\n" for each in convolution.kernels)
    rows = "".join(f"    {row},\n" for row in convolution.x.tolist())
    data = f"""x = np.array([
{rows}])
kernels = np.array([
{kernels}])
bias = np.full(len(kernels), {convolution.bias})
stride, padding, dilation = {stride}, {padding}, {dilation}  # each is (down, across)
"""
    sizes = shape((len(convolution.kernels), *convolution.shape))
    own = f"[:, :{convolution.own}]" * (convolution.own < convolution.shape[0])
    masked = "  # without the windows that the batch's padding adds" * bool(own)
    pytorch = f"""import numpy as np
import torch
from torch.nn import functional as F

{data}
image, weight = torch.tensor(x)[None, None], torch.tensor(kernels)[:, None]  # one image, with one channel
output = F.conv2d(image, weight, torch.tensor(bias), stride, padding, dilation)[0]  # {sizes}
pooled = output{own}.relu().{"mean" if pooling == "mean" else "amax"}(dim=(1, 2)){masked}"""
    apart, keras_notes = max(stride) > 1 and max(dilation) > 1, []
    if apart:
        keras_notes = [
            "A Keras layer takes a stride or a dilation, but not both. So a slice applies the stride."
        ]
    keras = f"""import numpy as np
from keras import layers, ops

{data}
image = layers.ZeroPadding2D(padding)(x[None, :, :, None])  # one image, with its channel last
conv = layers.Conv2D(len(kernels), kernels.shape[1:], {"" if apart else "stride, "}dilation_rate=dilation)
conv.build(image.shape)
conv.set_weights([kernels.transpose(1, 2, 0)[:, :, None], bias])
output = ops.transpose(conv(image)[0], (2, 0, 1)){"[:, :: stride[0], :: stride[1]]" * apart}  # {sizes}
pooled = ops.{pooling}(ops.relu(output{own}), axis=(1, 2)){masked}"""
    ours = f"""import numpy as np
from looplab.engine.tensors.equations import convolve

{data}
output = np.array([convolve(x, k, b, stride, padding, dilation) for k, b in zip(kernels, bias)])  # {sizes}
pooled = np.maximum(output{own}, 0).{pooling}(axis=(1, 2)){masked}"""
    return [
        _java(convolution, pooling),
        Snippet("PyTorch", pytorch),
        Snippet("Keras", keras, keras_notes),
        Snippet("Loop Lab", ours),
    ]


def _braces(array: Floats) -> str:
    return str(array.tolist()).replace("[", "{").replace("]", "}")


def _java(convolution: Convolution, pooling: str) -> Snippet:
    filters, height, width = convolution.kernels.shape
    stride, padding, dilation = zip(convolution.down, convolution.across, strict=True)
    sizes = shape((1, filters, *convolution.shape))
    code = f"""import org.deeplearning4j.nn.conf.NeuralNetConfiguration;
import org.deeplearning4j.nn.conf.layers.ConvolutionLayer;
import org.deeplearning4j.nn.multilayer.MultiLayerNetwork;
import org.nd4j.linalg.activations.Activation;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.factory.Nd4j;
import org.nd4j.linalg.ops.transforms.Transforms;
import static org.nd4j.linalg.indexing.NDArrayIndex.all;
import static org.nd4j.linalg.indexing.NDArrayIndex.interval;

INDArray x = Nd4j.createFromArray(new double[][] {_braces(convolution.x)});
INDArray kernels = Nd4j.createFromArray(new double[][][] {_braces(convolution.kernels)});
ConvolutionLayer layer = new ConvolutionLayer.Builder({height}, {width})
        .stride{stride}.padding{padding}.dilation{dilation} // each is (down, across)
        .nIn(1).nOut({filters}).biasInit({convolution.bias}).activation(Activation.IDENTITY).build();
MultiLayerNetwork network = new MultiLayerNetwork(
        new NeuralNetConfiguration.Builder().dataType(DataType.DOUBLE).list(layer).build());
network.init();
network.setParam("0_W", kernels.reshape({filters}, 1, {height}, {width}));
INDArray output = network.output(x.reshape(1, 1, x.rows(), x.columns())); // {sizes}
INDArray own = output.get(all(), all(), interval(0, {convolution.own}), all()); // the rows to pool
INDArray pooled = Transforms.relu(own).{pooling}(2, 3);"""
    return Snippet("Deeplearning4j", code)
