"""From a published BERT to a graph in the user's cache, which ONNX Runtime can run."""
