"""Add files as they were exported, see what became of them, and take one back."""

from analytics.sync.waiting import waiting as synced_files
from pages.parts.data import history, receipt, samples, upload, waiting
from pages.widgets import context, show

workspace = context.workspace()
show.title("Add data")
if receipt.waiting():
    receipt.draw(workspace)
else:
    files = synced_files(workspace)
    show.tabs(
        {
            **({"Waiting for you": lambda: waiting.draw(workspace, files)} if files else {}),
            "Add files": lambda: upload.draw(workspace),
            "Past imports": lambda: history.draw(workspace),
            "Templates and sample": lambda: samples.draw(workspace),
        },
        "data",
    )
