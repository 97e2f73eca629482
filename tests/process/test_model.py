from dataclasses import replace

from portwire.process.model import Graph, Node, Process


def test_a_box_in_a_placeholders_second_sub_process_can_be_changed():
    first, second = Node("First", "sample"), Node("Second", "sample", caveat="It differs.")
    holder = Node("Holder", "absent", subprocesses=(Graph((first,)), Graph((second,))))
    changed = Process(Graph((holder,))).with_node(understood := replace(second, caveat=""))
    assert changed.nodes["Holder"].subprocesses == (Graph((first,)), Graph((understood,)))
