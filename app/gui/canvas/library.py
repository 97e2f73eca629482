"""NodeGraphQt's view classes. It imports distutils, which Python 3.12 dropped."""

import sys
from types import ModuleType


def _numbers(version: str) -> tuple[int, ...]:
    return tuple(map(int, version.split(".")))


_stand_in = ModuleType("distutils.version")
_stand_in.LooseVersion = _numbers  # type: ignore[attr-defined]
sys.modules.setdefault(_stand_in.__name__, _stand_in)
try:
    from NodeGraphQt.constants import PortTypeEnum
    from NodeGraphQt.qgraphics.node_abstract import AbstractNodeItem
    from NodeGraphQt.qgraphics.pipe import PipeItem
    from NodeGraphQt.qgraphics.port import PortItem
    from NodeGraphQt.widgets.viewer import NodeViewer
finally:
    if sys.modules[_stand_in.__name__] is _stand_in:
        del sys.modules[_stand_in.__name__]

__all__ = ["AbstractNodeItem", "NodeViewer", "PipeItem", "PortItem", "PortTypeEnum"]
