import shutil
from datetime import datetime

import pytest

from analytics.course import clock
from analytics.store.workspace import Workspace
from tests.people.school import TODAY, fill


@pytest.fixture(scope="session")
def filled(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(clock, "instant", datetime.fromisoformat(TODAY).astimezone)
        return fill(Workspace(tmp_path_factory.mktemp("people"))).path


@pytest.fixture
def school(filled, tmp_path, set_clock):
    set_clock(TODAY)
    shutil.copytree(filled, tmp_path / "workspace")
    return Workspace()
