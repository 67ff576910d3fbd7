"""Training. Only this package imports PyTorch."""
