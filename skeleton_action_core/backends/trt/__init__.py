"""TensorRT 10.3 and later, and TensorRT-RTX, through one code path."""
