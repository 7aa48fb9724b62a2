import pytest

from analytics.paths.apriori import mine_patterns
from analytics.paths.routes import mine_routes
from analytics.paths.sequences import sequences, transactions
from benchmarks import spmf
from tests.builders import real

pytestmark = [pytest.mark.slow, pytest.mark.skipif(spmf.jar() is None, reason=spmf.HOW_TO_GET)]


@pytest.mark.parametrize(
    ("file", "options", "first_opens", "every_open", "routes"),
    [
        ("oulad/oulad-AAA-2013J.zip", [], 0.55, None, 0.2),
        ("moodle-dublin/log.csv", ["--course", "Dublin", "--year", "2018"], 0.5, 0.7, 0.1),
    ],
)
def test_real_courses_give_vmsps_patterns(
    cli, workspace, file, options, first_opens, every_open, routes
):
    assert cli("import", real(file), *options).code == 0
    view = workspace.courses()[0].view()
    for revisits, share in (False, first_opens), (True, every_open):
        if share:
            days = transactions(view, revisits=revisits)
            assert dict(mine_patterns(days, share).patterns) == spmf.vmsp(days, share)[0] != {}
    ours = {r.steps: len(r.followers) for r in mine_routes(sequences(view), routes).routes}
    assert ours == spmf.vmsp(sequences(view), routes, contiguous=True)[0] != {}
