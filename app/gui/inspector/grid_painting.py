"""How the headings and cells of a grid look."""

from zlib import crc32

from PySide6.QtCore import QRect, QRectF, Qt
from PySide6.QtGui import QFontMetrics, QPainter

from portwire.engine.views import Bold, Cell, Heading, Underlined
from portwire.gui.theme import colour, font

PADDING = 9
CHIP_PADDING = 6
WIDEST = 340
_CHIP_TINTS = ("table", "documents", "word list", "performance", "chart", "access", "yellow")
_LINE = Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextSingleLine


def paint_text(
    painter: QPainter, area: QRect, text: str, tint: str, to_right: bool = False
) -> None:
    area = area.adjusted(PADDING, 0, -PADDING + 1, 0)
    shown = painter.fontMetrics().elidedText(
        " ".join(text[:400].split()), Qt.TextElideMode.ElideRight, area.width()
    )
    painter.setPen(colour(tint))
    painter.drawText(
        area,
        _LINE | (Qt.AlignmentFlag.AlignRight if to_right else Qt.AlignmentFlag.AlignLeft),
        shown,
    )


def paint_heading(painter: QPainter, area: QRect, heading: Heading, arrow: str = "") -> None:
    if heading.role:
        painter.fillRect(area, colour("accent", 0.1))
    about = " · ".join(filter(None, (heading.type, heading.role, arrow)))
    painter.setFont(font(12, bold=True))
    paint_text(
        painter,
        area.adjusted(0, 3, 0, -16) if about else area,
        heading.name,
        "ink",
        heading.is_number,
    )
    painter.setFont(font(10))
    paint_text(
        painter,
        area.adjusted(0, 19, 0, -3),
        about,
        "accent" if heading.role or arrow else "muted",
        heading.is_number,
    )


def paint_cell(painter: QPainter, area: QRect, cell: Cell, shade: float, heading: Heading) -> None:
    if shade:
        painter.fillRect(area, colour("good" if shade > 0 else "error", 0.1 + 0.35 * abs(shade)))
    if isinstance(cell, tuple):
        inner = QRectF(area.adjusted(PADDING, 4, -PADDING, -3))
        width, tallest = min(inner.width() / max(len(cell), 1), 16), max(cell, default=0)
        for place, count in enumerate(cell):
            if height := count and max(inner.height() * count / tallest, 1):
                painter.fillRect(
                    QRectF(
                        inner.left() + place * width, inner.bottom() - height, width - 1, height
                    ),
                    colour("table", 0.8),
                )
    elif cell and heading.separator:
        _paint_chips(painter, area, cell.split(heading.separator))
    else:
        look = font(12, bold=isinstance(cell, Bold))
        look.setUnderline(isinstance(cell, Underlined))
        painter.setFont(look)
        paint_text(
            painter,
            area,
            "?" if cell is None else cell,
            "faint" if cell in (None, "0") else "ink",
            heading.is_number,
        )


def _paint_chips(painter: QPainter, area: QRect, labels: list[str]) -> None:
    """Those that do not fit are counted. A label has the same colour everywhere."""
    painter.save()
    painter.setFont(font(11))
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    left, end, metrics = area.left() + PADDING - 3, area.right() - 3, painter.fontMetrics()
    for place, name in enumerate(labels):
        room = end - left - 2 * CHIP_PADDING - 22 * (place < len(labels) - 1)
        if place and metrics.horizontalAdvance(name) > room:
            painter.setPen(colour("muted"))
            painter.drawText(
                QRect(left, area.top(), 40, area.height()), _LINE, f"+{len(labels) - place}"
            )
            break
        text = metrics.elidedText(name, Qt.TextElideMode.ElideRight, room + 1)
        chip = QRect(
            left,
            area.top() + 3,
            metrics.horizontalAdvance(text) + 2 * CHIP_PADDING,
            area.height() - 6,
        )
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(colour(_CHIP_TINTS[crc32(name.encode()) % len(_CHIP_TINTS)], 0.2))
        painter.drawRoundedRect(chip, 8, 8)
        painter.setPen(colour("ink"))
        painter.drawText(chip, _LINE | Qt.AlignmentFlag.AlignHCenter, text)
        left = chip.right() + 4
    painter.restore()


def fitting_width(heading: Heading, cells: list[Cell]) -> int:
    if any(isinstance(cell, tuple) for cell in cells):
        return 160
    longest = sorted((cell for cell in cells if isinstance(cell, str)), key=len)[-3:]
    metrics = QFontMetrics(font(12, bold=any(isinstance(cell, Bold) for cell in cells)))
    chips = [text.count(heading.separator) + 1 if heading.separator else 0 for text in longest]
    widths = [
        metrics.horizontalAdvance(t[:80]) + 2 * CHIP_PADDING * n
        for t, n in zip(longest, chips, strict=True)
    ]
    widths.append(QFontMetrics(font(12, bold=True)).horizontalAdvance(heading.name[:80]))
    widths.append(QFontMetrics(font(10)).horizontalAdvance(f"{heading.type} · {heading.role} ▲"))
    return min(max(widths) + 2 * PADDING + 2, WIDEST)
