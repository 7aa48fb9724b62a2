"""What was entered follows a resource to which a later file gives its true id."""

from datetime import datetime

from analytics import api
from analytics.outline import materials
from analytics.store.entries import Event, Mark

QUIZ = "Which has a wall?\n* A plant cell\n- An animal cell"


def test_a_block_a_quiz_and_a_learners_work_outlast_a_new_id(workspace, tmp_path):
    (tmp_path / "log.csv").write_text("learner_id,resource_id,time\ns1,Cells,2025-03-03 09:00\n")
    (tmp_path / "outline.csv").write_text("resource_id,title,kind\nr7,Cells,page\n")
    api.import_files(workspace, [tmp_path / "log.csv"], "Class")
    course = workspace.course("Class")
    api.block(course, "Cells")
    materials.save_material(course, "Cells", materials.Material("Read this", QUIZ))
    then = datetime(2025, 3, 4, 9)
    course.save(Event("s1", "Cells", "view", then), Mark("s1", "Cells", 1, 1, then))
    api.import_files(workspace, [tmp_path / "outline.csv"], "Class")
    assert course.view().entries["choices"]["resource_id"].tolist() == ["r7"]
    assert course.view().events["resource_id"].tolist() == ["r7", "r7"]
    assert materials.material_of(course.view(), "r7").body == "Read this"
    ids = course.view().scores[["assessment_id", "resource_id"]]
    assert ids.to_numpy().tolist() == [["r7", "r7"]]
    api.clear_pin_or_block(course, "r7")
    assert course.view().entries["choices"].empty
