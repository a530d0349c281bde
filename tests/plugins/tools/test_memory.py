NOTHING = "No memory matches."


def recalled(desk, *queries, agent="clerk"):
    desk.ask(*[("recall", {"query": query}) for query in queries], agent=agent)
    return [text.rpartition(") ")[2] for text in desk.told(agent)]


def test_a_memory_is_kept_only_between_its_approval_and_its_undo(desk):
    desk.card(memory=True)
    [wait] = desk.ask(("remember", {"text": "Invoices go out on Fridays."})).waits
    assert wait.detail["preview"] == "Invoices go out on Fridays."
    desk.gatework.reject(*desk.ask(("remember", {"text": "Invoices are optional."})).waits)
    assert recalled(desk, "invoice") == [NOTHING]

    desk.gatework.approve(wait)
    assert recalled(desk, "invoice") == ["Invoices go out on Fridays."]

    desk.gatework.undo(wait.id)
    assert recalled(desk, "invoice") == [NOTHING]


def test_an_agent_recalls_its_own_memories_in_either_language(desk):
    desk.card(memory=True)
    desk.card("porter", memory=True)
    budget, tea, bus = "项目预算是三万元。", "她喜欢喝茶。", "Buses leave hourly."
    run = desk.ask(*[("remember", {"text": text}) for text in (budget, tea, bus)])
    desk.gatework.approve_all(run.id)

    assert recalled(desk, "预算", "茶", "LEAVING", "天气", "%") == [
        budget,
        tea,
        bus,
        *[NOTHING] * 2,
    ]
    assert recalled(desk, "预算", agent="porter") == [NOTHING]
