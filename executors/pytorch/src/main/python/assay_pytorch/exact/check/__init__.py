"""Shows whether a machine keeps to the rules. It needs PyTorch alone: no Java, no other library, and no network."""
