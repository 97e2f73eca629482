import pytest

import portwire
from portwire.engine.check import check
from portwire.ports.errors import PortwireError
from portwire.process import file_format


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("<process><operator", "XML is broken"),
        ("<html/>", "not a RapidMiner process"),
        ('<!DOCTYPE a [<!ENTITY b "c">]><process>&b;</process>', "entities"),
        (
            "<process>"
            + '<operator class="process"><process>' * 3000
            + "</process></operator>" * 3000
            + "</process>",
            "nest more than",
        ),
    ],
)
def test_bad_xml_is_refused(tmp_path, text, message):
    (tmp_path / "p.xml").write_text(text)
    with pytest.raises(PortwireError, match=message):
        portwire.load(tmp_path / "p.xml")


def test_public_processes_open_check_and_convert(shared, tmp_path):
    paths = [
        p for p in (shared / "rapidminer" / "processes").rglob("*") if p.suffix in (".rmp", ".xml")
    ]
    assert len(paths) == 200
    for path in paths:
        process = portwire.load(path)
        assert not [p for p in check(process).problems if "unexpectedly" in p.message], path
        saved = file_format.save(process, tmp_path / "p.portwire")
        assert portwire.load(tmp_path / "p.portwire") == saved, path
