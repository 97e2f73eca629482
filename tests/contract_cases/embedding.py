from portwire.examples import FOLDER

SETTINGS = {"read_galaxy_tools": {"folder": str(FOLDER / "made-up-tools")}}
