"""Add files as they were exported, see what became of them, and take one back."""

from pages.parts import data_history, data_receipt, data_samples, data_upload
from pages.widgets import context, show

workspace = context.workspace()
show.title("Add data")
if data_receipt.waiting():
    data_receipt.draw(workspace)
else:
    show.tabs(
        {
            "Add files": lambda: data_upload.draw(workspace),
            "Past imports": lambda: data_history.draw(workspace),
            "Templates and sample": lambda: data_samples.draw(workspace),
        },
        "data",
    )
