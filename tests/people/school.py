"""Three classes of one year, from plain files. Every figure can be worked out from them by hand."""

from analytics.store import members
from analytics.store.workspace import Workspace
from tests.ingest.uploads import add

TODAY = "2025-03-10 09:00"
HOME = "quill@home.example"
# Zephyrine fails in Maths and in History. Her brother Rui shares her address, and another
# Zephyrine Quill takes Art.
MATHS = f"""learner_id,name,email,Year group,Test 1 (10),Test 2 (10),Test 3 (10)
S1042,Zephyrine Quill,{HOME},9,2,1,
S1050,Ben Okafor,,9,8,9,7
S1061,Cleo Marsh,,9,7,8,9
S1073,Dev Patel,,10,9,9,8
"""
HISTORY = """learner_id,name,Essay 1 (20),Essay 2 (20)
S1042,"Quill, Zephyrine",4,6
S1050,Ben Okafor,16,18
S1061,Cleo Marsh,3,2
S1088,Eli Stone,17,15
S1089,Fay Wong,17,18
"""
ART = f"""learner_id,name,email,Portrait (10)
S2007,Zephyrine Quill,,9
S2011,Rui Quill,{HOME},8
S2019,Gus Berg,,7
"""


def fill(workspace):
    for name, sheet in {"Maths": MATHS, "History": HISTORY, "Art": ART}.items():
        add(workspace, sheet, course=name)
    return workspace


def as_member(workspace, role, courses=(), email="me@school.example", **rights):
    members.add_member(workspace, email, role, list(courses), **rights)
    return Workspace(workspace.path, members.viewer_for(workspace, email))
