"""Twenty people draw and pan while a scene classifies. `benchmarks.load` times the same."""

import pytest

from tests.support.deployments import Embedded, Team
from tests.support.faults import Study
from tests.support.load import invite, lost_edits, work_while_classifying
from tests.support.wide_scene import write_wide_scene


@pytest.mark.parametrize("kind", [Embedded, Team])
def test_there_is_no_error_and_no_edit_is_lost(kind, landscape_files, tmp_path):
    with kind(tmp_path) as deployment:
        if kind is Team:
            deployment.add_workers(1)
        study = Study(deployment, write_wide_scene(tmp_path / "wide.tif"), landscape_files.training)
        people = invite(deployment, study, 20)
        jobs = work_while_classifying(study, people, rounds=6, trees=50)
        assert {job["state"] for job in jobs} == {"succeeded"}
        assert sum(len(person.saved) for person in people) == 20 * 4
        assert lost_edits(study, people) == []
