"""What stands in for each of PyTorch's operations. A rule has the name and the arguments of ATen's own."""
