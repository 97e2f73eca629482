"""What a newcomer does by typing and by the offered fixes alone."""

from driver import texts

from portwire.process.model import Graph, Node, Process


def add(user, *typed):
    for text in typed:
        user.type(text)
        user.press("Return")
        user.settle()


def follow(user, *fixes):
    for text in fixes:
        user.click(user.button(text))
        user.settle()


def test_a_text_classifier_comes_of_one_box_and_three_fixes(user, folder):
    user.drop_files([folder / "made-up-titles.csv"], user.window.start)
    add(user, "split val")
    follow(user, "Add the usual first steps", "Make 'category' the label", "Add Process Documents")
    user.run()
    assert not user.bench.session.problems
    assert user.pane.outlet.node == "Split Validation" and "accuracy" in texts(user.pane)
    assert user.canvas.hasFocus()


def test_the_first_steps_suit_a_label_set(user, folder):
    user.drop_files([folder / "made-up-questions.csv"], user.window.start)
    user.click(user.field("columns").add)
    row = user.field("columns").rows[0].fields
    user.fill(row["column"], "Tags")
    user.choose(row["type"], "Label set")
    user.fill(row["role"], "label")
    user.press("Escape")
    add(user, "split val")
    follow(user, "Add the usual first steps")
    assert {"Linear Tagger", "Performance (Tags)"} <= user.process.nodes.keys()


def test_a_placeholders_second_sub_process_opens_as_a_copy(user, tmp_path):
    inside = tuple(Graph((Node(name, "unheard_of"),)) for name in ("First", "Second"))
    user.open(tmp_path / "odd.portwire", Process(Graph((Node("Odd", "odd", subprocesses=inside),))))
    user.click(user.box("Odd"))
    follow(user, "Open a copy of sub-process 2")
    assert list(user.process.nodes) == ["Second"] and len(user.window.benches) == 2
