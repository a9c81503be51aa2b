"""`BucketBatches` in PyTorch's own DataLoader, and in two processes that train together."""

import json
import os
import subprocess
import sys
from collections import Counter
from itertools import chain

import numpy as np
import pytest
import pytorch_lightning as lightning
import torch
from torch.utils.data import DataLoader

from looplab.engine import BucketBatches
from tests.pages import ROOT

LENGTHS = np.random.default_rng(0).lognormal(3, 0.8, 200).astype(int).tolist()


@pytest.mark.parametrize(
    "workers", [{}, {"num_workers": 2}, {"num_workers": 2, "persistent_workers": True}], ids=str
)
def test_a_loader_takes_one_epoch_a_pass(workers):
    sampler, alone = (BucketBatches(LENGTHS, 16, max_tokens=300) for _ in range(2))
    loader = DataLoader(range(len(LENGTHS)), batch_sampler=sampler, **workers)

    def one_pass():
        return [batch.tolist() for batch in loader]

    first, second = one_pass(), one_pass()
    assert first != second
    assert [first, second] == [list(alone), list(alone)]
    assert len(first) == len(second) == len(loader)
    assert sorted(chain(*second)) == list(range(len(LENGTHS)))
    sampler.set_epoch(0)
    assert one_pass() == first


# A process with one batch too many would wait in `backward` until the time ran out.
TRAINER = """
import json, sys
from datetime import timedelta
import torch
from looplab.engine import BucketBatches

rank, meeting_place, lengths = int(sys.argv[1]), sys.argv[2], json.loads(sys.argv[3])
torch.distributed.init_process_group("gloo", meeting_place, timedelta(seconds=60), world_size=2, rank=rank)
model = torch.nn.parallel.DistributedDataParallel(torch.nn.Linear(1, 1))
sampler = BucketBatches(lengths, 16, edges=[20], rank=rank, world_size=2)
loader = torch.utils.data.DataLoader(range(len(lengths)), batch_sampler=sampler)
epochs = [[], []]
for epoch in epochs:
    for batch in loader:
        model(batch[:, None].float()).sum().backward()
        epoch.append(batch.tolist())
print(json.dumps({"epochs": epochs, "gradient": model.module.weight.grad.item()}))
torch.distributed.destroy_process_group()
"""


def test_two_processes_stay_in_step_and_see_every_text(tmp_path):
    lengths = [10] * 40 + [30] * 20  # 3 + 2 batches, so one must be repeated
    loopback = os.environ | {"GLOO_SOCKET_IFNAME": "lo0" if sys.platform == "darwin" else "lo"}
    shared = [(tmp_path / "meet").as_uri(), json.dumps(lengths)]
    commands = [[sys.executable, "-c", TRAINER, rank, *shared] for rank in "01"]
    processes = [subprocess.Popen(each, cwd=ROOT, env=loopback, stdout=subprocess.PIPE) for each in commands]
    zero, one = (json.loads(process.communicate(timeout=120)[0]) for process in processes)

    assert zero["epochs"][0] != zero["epochs"][1]
    total = 0
    for mine, yours in zip(zero["epochs"], one["epochs"], strict=True):
        assert len(mine) == len(yours) == 3
        assert Counter(chain(*mine, *yours)) == Counter([*range(60), *mine[0]])
        total += sum(chain(*mine, *yours))
    # The weight's gradient is the sum of its inputs, and PyTorch averages it over the processes.
    assert zero["gradient"] == one["gradient"] == pytest.approx(total / 2)


class Recorder(lightning.LightningModule):
    """Notes the batches of each epoch. Each of its loaders has a new sampler."""

    def __init__(self):
        super().__init__()
        self.weight, self.seen = torch.nn.Parameter(torch.zeros(1)), {}

    def train_dataloader(self):
        return DataLoader(range(len(LENGTHS)), batch_sampler=BucketBatches(LENGTHS, 32))

    def training_step(self, batch):
        self.seen.setdefault(self.current_epoch, []).append(batch.tolist())
        return self.weight.sum()

    def configure_optimizers(self):
        return torch.optim.SGD(self.parameters(), 0.1)


@pytest.mark.parametrize("reload_every", [0, 1])
def test_lightning_goes_on_after_a_reloaded_loader_and_a_resumed_run(reload_every, tmp_path):
    quiet = {f"enable_{part}": False for part in ("checkpointing", "progress_bar", "model_summary")}
    quiet["logger"] = False
    seen, checkpoint = {}, None
    for epochs in (2, 4):
        trainer = lightning.Trainer(
            accelerator="cpu", max_epochs=epochs, reload_dataloaders_every_n_epochs=reload_every, **quiet
        )
        trainer.fit(model := Recorder(), ckpt_path=checkpoint)
        trainer.save_checkpoint(checkpoint := tmp_path / "last.ckpt")
        seen |= model.seen
    alone = BucketBatches(LENGTHS, 32)
    assert seen == {epoch: list(alone) for epoch in range(4)}
