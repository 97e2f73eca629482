from dask_cluster import LoopbackCluster
from driver import wait_until
from PySide6.QtWidgets import QApplication

from portwire.gui.cluster_dialog import ClusterBadge, cluster_address


def open_dialog(user, act):
    act()
    wait_until(QApplication.activeModalWidget)
    user.activate(dialog := QApplication.activeModalWidget())
    return dialog


def test_a_cluster_is_chosen_used_and_left(user, folder):
    cluster = LoopbackCluster(hidden=[folder])
    try:
        cluster.add_workers(1, threads=2)
        user.open(folder / "task-similarity-text.portwire")
        badge = user.window.findChild(ClusterBadge)
        assert not badge.isVisible()

        dialog = open_dialog(user, lambda: user.press("Ctrl+Shift+K"))
        user.type("my cluster")
        user.press("Return")
        wait_until(lambda: "is not the address" in dialog.state.text())
        assert not cluster_address()
        user.press("Ctrl+A")
        user.type(cluster.address)
        user.click(dialog.connect_button)
        wait_until(badge.isVisible)
        assert user.window.status.text() == "Connected to 1 worker with 2 threads in all."

        user.activate()
        user.run()
        assert cluster.computed()["counted"]

        dialog = open_dialog(user, lambda: user.click(badge))
        user.click(dialog.local_button)
        assert not badge.isVisible() and not cluster_address()
    finally:
        cluster.close()
