"""CopyRNN and RNN (Meng et al. 2017) at training time."""
