import java.util.Map;
import org.nd4j.linalg.api.ndarray.INDArray;

/** ND4J's arrays in a form that `Runner` can write. */
class Tensors {
    static Object plain(INDArray array) {
        return array == null ? null : Map.of("shape", array.shape(), "cells", array.dup('c').data().asDouble());
    }
}
