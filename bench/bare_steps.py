"""The training loop of bare_pytorch.py on demand, with no evaluation.

Usage: python bare_steps.py mlp|cnn FASHION_MNIST_DIR
For each line of input, which is a number of rows, it trains on so many and prints the last loss.
"""

import sys
from pathlib import Path

import torch
from bare_pytorch import BATCH_SIZE, EPOCHS, build, load
from torch import nn


def main(kind: str, folder: Path) -> None:
    torch.set_num_threads(1)
    torch.manual_seed(1)
    images, labels = load(folder, "train")
    model = build(kind)
    for line in sys.stdin:
        # As in a round, the momentum starts afresh.
        optimizer = torch.optim.SGD(model.parameters(), lr=0.02, momentum=0.9)
        for rows in torch.randperm(len(labels))[: int(line)].split(BATCH_SIZE):
            optimizer.zero_grad()
            loss = nn.functional.cross_entropy(model(images[rows]), labels[rows])
            loss.backward()
            optimizer.step()
        print(loss.item(), flush=True)


if __name__ == "__main__":
    if len(sys.argv) != 3 or sys.argv[1] not in EPOCHS:
        sys.exit(__doc__)
    main(sys.argv[1], Path(sys.argv[2]))
