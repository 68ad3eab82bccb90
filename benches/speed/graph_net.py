"""The learner "gnn" in PyTorch, on the graphs that `peers.py net` has written. It prints its seconds.

Two nets learn from a half each, in a process with one thread each, which is quicker than one net after the other on two threads.
"""

import json
import multiprocessing
import time
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

WIDTH, LAYERS, EPOCHS, BATCH = 64, 3, 30, 64
Graph = tuple[np.ndarray, np.ndarray, np.ndarray]


def dense(inputs: int, outputs: int) -> nn.Module:
    return nn.Sequential(nn.Linear(inputs, outputs, bias=False), nn.BatchNorm1d(outputs), nn.ReLU())


class Net(nn.Module):
    def __init__(self, labels: int) -> None:
        super().__init__()
        self.embedding = nn.Linear(28, WIDTH, bias=False)
        self.edges = nn.ModuleList(nn.Embedding(8, WIDTH) for _ in range(LAYERS))
        self.updates = nn.ModuleList(dense(2 * WIDTH, WIDTH) for _ in range(LAYERS))
        hidden = [dense(2 * WIDTH, 320), nn.Dropout(0.45), dense(320, 256), nn.Dropout(0.45)]
        self.head = nn.Sequential(nn.BatchNorm1d(2 * WIDTH), *hidden, nn.Linear(256, labels))

    def forward(self, atoms: Tensor, arrows: Tensor, owners: Tensor) -> Tensor:
        x, (tails, heads, kinds) = self.embedding(atoms), arrows
        for edges, update in zip(self.edges, self.updates):
            messages = torch.relu(x.index_select(0, tails) + edges.weight.index_select(0, kinds))
            x = x + update(torch.cat([x, torch.zeros_like(x).index_add_(0, heads, messages)], 1))
        blank = x.new_zeros(int(owners[-1]) + 1, WIDTH)
        maxima = blank.scatter_reduce(0, owners[:, None].expand_as(x), x, "amax", include_self=False)
        return self.head(torch.cat([blank.index_add(0, owners, x), maxima], 1))


def read(graph: dict[str, Any]) -> Graph:
    atoms = np.eye(28, dtype=np.float32)[graph["atoms"]].sum(1)
    bonds = np.array(graph["bonds"], dtype=np.int64).reshape(-1, 3)
    return atoms, np.concatenate([bonds, bonds[:, [1, 0, 2]]]), np.array(graph["labels"], dtype=np.float32)


def fit(half: int) -> float:
    torch.set_num_threads(1)
    graphs = [read(graph) for graph in json.loads(Path("graphs.json").read_text())[half::2]]
    net, steps = Net(len(graphs[0][2])), -(-len(graphs) // BATCH)
    optimizer = torch.optim.AdamW(net.parameters(), weight_decay=0.3, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, 8e-3, total_steps=EPOCHS * steps)
    begun = time.perf_counter()
    for _ in range(EPOCHS):
        for rows in np.array_split(np.random.permutation(len(graphs)), steps):
            atoms, arrows, labels = zip(*(graphs[row] for row in rows))
            sizes = np.array([len(one) for one in atoms])
            shifts = np.repeat(np.cumsum(sizes) - sizes, [len(one) for one in arrows])[:, None] * [1, 1, 0]
            batch = [np.concatenate(atoms), (np.concatenate(arrows) + shifts).T.copy(), np.repeat(np.arange(len(rows)), sizes)]
            loss = nn.functional.binary_cross_entropy_with_logits(net(*map(torch.from_numpy, batch)), torch.from_numpy(np.stack(labels)))
            optimizer.zero_grad()
            loss.backward()
            optimizer.step()
            schedule.step()
    return time.perf_counter() - begun


if __name__ == "__main__":
    with multiprocessing.get_context("spawn").Pool(2) as pool:
        print(max(pool.map(fit, [0, 1], chunksize=1)))
