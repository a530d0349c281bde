import pytest

from gatework import Decider, GateworkError, Refused, Workspace
from gatework.effects import Effects, Proposals
from gatework.plugins.effect_kinds import git
from gatework.plugins.effect_kinds.git import GitEffect

pytestmark = pytest.mark.anyio
ANN = Decider("ann", "test")


class Crash(BaseException):
    pass


@pytest.fixture
def effects(db):
    return Effects(db, {"git": GitEffect(db)})


@pytest.fixture
def approved(db, effects):
    def approved(draft):
        proposal = effects.offer("run", draft.name, draft.name, draft)
        Proposals(db).approve(proposal, ANN)
        return Proposals(db).get(proposal.id)

    return approved


@pytest.fixture
async def draft(repo, spaces):
    files = {"run.sh": "echo two\n", "a.txt": None, "数据/新.sql": "2\r\n"}
    ws = await spaces.write(await spaces.open(repo.path), files)
    return spaces.commit(ws, branch="加/字段", message="加字段")


async def test_a_commit_adds_a_branch_and_nothing_else(repo, draft, effects, approved, monkeypatch):
    (repo.path / "staged").write_bytes(b"mine")
    repo.git("add", "staged")
    repo.git("config", "core.autocrlf", "true")
    repo.git("config", "core.splitIndex", "true")
    for name in ("reference-transaction", "post-index-change"):
        hook = repo.path / ".git" / "hooks" / name
        hook.write_bytes(b"#!/bin/sh\necho ran > hooked\n")
        hook.chmod(0o755)
    whole, own = repo.snapshot(), repo.snapshot("objects", "refs", "logs")
    with monkeypatch.context() as patch:
        patch.setenv("GIT_DIR", str(repo.path / "elsewhere"))
        proposal = approved(draft)
        assert "-echo one\n+echo two\n" in effects.preview(proposal)
        assert repo.snapshot() == whole
        landed = effects.land(proposal)

    assert repo.snapshot("objects", "refs", "logs") == own
    assert landed.receipt["commit"] == repo.git("rev-parse", "加/字段")
    assert repo.git("log", "--format=%s", "main..加/字段") == "加字段"
    assert repo.git("ls-tree", "加/字段", "run.sh", "a.txt").split()[::3] == ["100755", "run.sh"]
    assert repo.git("cat-file", "blob", "加/字段:数据/新.sql") == "2\r"
    effects.undo(landed, ANN)
    assert repo.git("branch") == "* main"


async def test_a_taken_branch_is_stale_at_landing_and_refused_at_offer(
    repo, draft, effects, approved
):
    proposal = approved(draft)
    repo.git("branch", "加/字段")
    assert effects.land(proposal).state == "stale"
    with pytest.raises(Refused, match="already has a branch"):
        approved(draft)


@pytest.mark.parametrize("branch", ["-f", "a..b", "HEAD", "", "Main", "main/x", "a\0"])
async def test_a_branch_that_cannot_be_made_is_refused(repo, spaces, approved, branch):
    ws = await spaces.write(await spaces.open(repo.path), {"b": "b"})
    with pytest.raises(Refused, match="branch"):
        approved(spaces.commit(ws, branch=branch, message="Add"))


@pytest.mark.parametrize("after", ["read-tree", "update-index", "update-ref"])
async def test_a_crash_while_landing_ends_in_one_commit(
    repo, draft, effects, approved, monkeypatch, after
):
    proposal, real = approved(draft), git.git

    def dying(repository, *words, **how):
        output = real(repository, *words, **how)
        if words[0] == after:
            raise Crash
        return output

    with monkeypatch.context() as patch, pytest.raises(Crash):
        patch.setattr(git, "git", dying)
        effects.land(proposal)

    assert effects.land(proposal).state == "applied"
    assert repo.git("rev-list", "--count", "main..加/字段") == "1"
    assert len(repo.git("reflog", "加/字段").splitlines()) == 1


async def test_undo_spares_a_branch_in_use_or_built_upon(db, repo, draft, effects, approved):
    landed = effects.land(approved(draft))
    repo.git("checkout", "-f", "加/字段")
    with pytest.raises(Refused, match="checked out"):
        effects.undo(landed, ANN)
    repo.git("commit", "--allow-empty", "-m", "Mine")
    repo.git("checkout", "main")
    with pytest.raises(GateworkError, match="has moved"):
        effects.undo(landed, ANN)
    assert GitEffect(db).read_back(landed) == landed.receipt


async def test_a_site_replaces_the_whole_tree_of_its_branch(repo, spaces, effects, approved):
    async def publish(page, branch="pages"):
        ws = await spaces.write(Workspace(), {page: page})
        how = {"branch": branch, "message": "Publish", "name": page, "repository": repo.path}
        return effects.land(approved(spaces.commit(ws, **how)))

    first, second = await publish("one.html"), await publish("two.html")
    assert "-one.html" in effects.preview(second)
    assert repo.git("ls-tree", "--name-only", "pages") == "two.html"
    assert repo.git("rev-list", "pages").split() == [p.receipt["commit"] for p in (second, first)]
    effects.undo(second, ANN)
    assert repo.git("rev-parse", "pages") == first.receipt["commit"]
    with pytest.raises(Refused, match="checked out"):
        await publish("three.html", "main")
