"""RapidMiner process XML, read into our process. All knowledge of that format lives here."""
