from gatework.plugins.registry.skills import BUILT_IN

TEXT = "name: greet\nsteps:\n  one: {uses: core.value, with: {value: 1}}\n"


def test_every_built_in_is_sound_and_drawn_in_the_editor(client, opened):
    for file in opened().workflow_files():
        found = client.post(f"/api/workflows/{file.name}/check", json={"text": file.text}).json()
        assert found["problems"] == found["warnings"] == [], file.name
        assert found["graph"].count("data-path") >= file.steps > 0


def test_a_stale_or_faulty_save_changes_nothing(client, tmp_path):
    def put(text, version=""):
        return client.put("/api/workflows/greet", json={"text": text, "version": version}).json()

    version = put(TEXT)["version"]
    assert put(TEXT + "# more\n")["error"]["code"] == "stale"
    assert put(TEXT.replace("core.", "absent."), version)["error"]["code"] == "invalid-workflow"
    assert (tmp_path / "home/skills/greet/workflows/greet.yaml").read_text("utf-8") == TEXT


def test_a_built_in_is_saved_as_a_copy_that_runs(client, opened, save):
    original = (BUILT_IN / "notes/workflows/notes.yaml").read_bytes()
    file = opened().workflow_file("notes")
    body = {"text": file.text.replace("Turn saved", "Turn my"), "version": file.version}
    assert client.put("/api/workflows/notes", json=body).status_code == 200
    assert (BUILT_IN / "notes/workflows/notes.yaml").read_bytes() == original
    run = opened().notes(save())
    assert run.status == "waiting"
    assert opened().workflow_of(run.id).description.startswith("Turn my")


def test_a_bad_name_is_explained_in_the_readers_language(client):
    assert "这个名称不能用于工作流" in client.get("/workflows?new=My+Flow&lang=zh").text


def test_an_inserted_check_is_a_gate_and_an_inserted_change_needs_it(client):
    text = "name: gated\nsteps:\n  draft: {uses: core.value, with: {value: 1}}"
    for name in ("evidence.verify", "core.value", "files.write"):
        asked = {"text": text, "line": text.count("\n") + 1, "kind": "plugin", "name": name}
        text += "\n" + client.post("/api/workflows/gated/insert", json=asked).json()["text"]

    checked = client.post("/api/workflows/gated/check", json={"text": text}).json()

    assert "      require_supported: true\n" in text
    assert "files.write\n    needs: [verify, value]\n    join: all\n" in text
    assert [one["code"] for one in checked["problems"]] == ["empty-path", "empty-path"]
    assert (checked["graph"], checked["sketch"].count("data-path")) == ("", 4)


def test_a_workflow_that_another_calls_is_not_deleted_nor_is_a_built_in(client, tmp_path):
    caller = "name: caller\nsteps:\n  one: {workflow: greet}\n"
    for name, text in (("greet", TEXT), ("caller", caller)):
        assert client.put(f"/api/workflows/{name}", json={"text": text}).status_code == 200

    assert "step of caller" in client.delete("/api/workflows/greet").json()["error"]["message"]
    assert client.delete("/api/workflows/notes").json()["error"]["code"] == "built-in"
    kept = client.delete("/api/workflows/caller").json()["kept"]
    assert (tmp_path / kept / "caller.yaml").read_text("utf-8") == caller
    assert client.delete("/api/workflows/greet").status_code == 200
