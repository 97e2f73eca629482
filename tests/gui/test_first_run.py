from driver import texts, wait_until

from portwire.operators.compiling import NOTICE


def test_the_window_says_when_it_waits_for_a_compile(
    user, folder, tmp_path, monkeypatch, real_workers
):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path / "nothing compiled"))
    user.drop_files([folder / "task-similarity.portwire"], user.window.start)
    assert NOTICE not in texts(user.window)
    user.click(user.window.run_button)
    wait_until(lambda: NOTICE in texts(user.window))
    user.click(user.window.stop_button)
    wait_until(lambda: NOTICE not in texts(user.window), 10)
