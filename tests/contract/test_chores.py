from hardwon.home.folders import find_home
from hardwon.store.memories import memories, procedures
from hardwon.workflows.learning.rebuild import catch_up
from hardwon.workflows.learning.session_pass import reflect
from hardwon.workflows.transfer.import_transcripts import TranscriptImporter
from hardwon.workspace.locate import locate
from support.chores import releases


def test_a_procedure_is_drawn_beside_the_facts(store, past, repo):
    importer = TranscriptImporter(find_home(), store, into=locate(str(repo.path)))
    for session in releases(past, range(3)):
        importer.import_file(str(session.save(repo.user.root / f"{session.session}.jsonl")))
    catch_up(find_home(), store)
    reflect(find_home(), store)
    [fact] = [memory for memory in memories.everywhere(store) if memory.kind == "fact"]
    [procedure] = procedures.learned(store, fact.repository, ["active"])
    assert (fact.details["command"], procedure.details["cues"]) == ("pytest -q", ["releas"])
