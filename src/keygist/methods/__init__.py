"""Methods score phrases. None of them imports PyTorch."""
